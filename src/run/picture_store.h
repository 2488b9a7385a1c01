// Device memory for the pictures of one input, from its hardware decoders until the engine has read them.
#pragma once

#include "engine/unpacking.h"
#include "input/conversion.h"

namespace acuity {

// Makes the sinks of an input's decoders. They and their pictures keep both arguments alive.
[[nodiscard]] SinkMaker make_picture_store(std::shared_ptr<gpu::Device> device,
                                           std::shared_ptr<gpu::VideoEngines> engines);

// A frame as the engine can take it without the host. Empty if it is not on the device, or if the conversion
// has no kernel.
[[nodiscard]] ResidentPicture as_resident(const Frame& frame, const Converter& converter);

}  // namespace acuity
