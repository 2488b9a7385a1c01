// What the C interface's models and dictionaries are.
#pragma once

#include "acuity/model.h"
#include "libvmaf/model.h"

struct VmafFeatureDictionary {
  acuity::OptionValues values;
};

// The two handles of a collection each hold all of it, and report different outputs.
struct VmafModel {
  acuity::Model model;
};

struct VmafModelCollection {
  acuity::Model model;
};
