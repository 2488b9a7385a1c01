#pragma once

namespace acuity {

// Which way a score is better. Features such as motion have no such way.
enum class Better { neither, higher, lower };

}  // namespace acuity
