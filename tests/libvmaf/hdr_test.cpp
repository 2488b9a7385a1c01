// HDR models through the C interface.
#include <cstdlib>

#include "hdr/pictures.h"
#include "libvmaf/client.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

static_assert(sizeof(VmafPicture) == 96 && sizeof(VmafColor) == 16);

constexpr VmafColor kPqColor{VMAF_COLOR_RANGE_LIMITED, VMAF_COLOR_PRIMARIES_BT2020, VMAF_COLOR_TRC_SMPTE2084,
                             VMAF_COLOR_MATRIX_BT2020_NCL};

struct HdrClient : Client {
  explicit HdrClient(const std::string& more = "") : Client({}, nullptr) {
    const ScratchFolder folder;
    EXPECT_EQ(
        vmaf_model_load_from_path(&model, nullptr, folder.write("m.json", hdr_model_json(more)).c_str()), 0);
    use_model();
  }

  // Of black pictures.
  int submit_sizes(unsigned index, unsigned reference_width, unsigned distorted_width) const {
    VmafPicture pair[2];
    EXPECT_EQ(vmaf_picture_alloc(&pair[0], VMAF_PIX_FMT_YUV420P, 10, reference_width, 16), 0);
    EXPECT_EQ(vmaf_picture_alloc(&pair[1], VMAF_PIX_FMT_YUV420P, 8, distorted_width, 32), 0);
    const int result = vmaf_read_pictures(context, &pair[0], &pair[1], index);
    for (VmafPicture& picture : pair) vmaf_picture_unref(&picture);
    return result;
  }
};

class HdrInterface : public testing::Test {
 protected:
  ~HdrInterface() override {
    unsetenv("ACUITY_COLOR");
    unsetenv("ACUITY_COLOR_DIST");
  }

  double expected(const Colour& distorted) const {
    return score_clip(clip, {.models = {Model::from_json(hdr_model_json(), "small")},
                             .reference_colour = kHdr10,
                             .encode_colours = {distorted}})
        .at(0, "vmaf");
  }

  Clip clip = make_clip({64, 36, 10}, Pattern::natural, 1);
};

TEST_F(HdrInterface, ACallStatesTheColour) {
  const HdrClient client;
  client.use("psnr");
  EXPECT_EQ(client.submit(0, clip), -EINVAL);
  VmafColor partial = kPqColor;
  partial.range = VMAF_COLOR_RANGE_UNKNOWN;
  ASSERT_EQ(vmaf_set_color(client.context, &kPqColor, &partial), 0);
  EXPECT_EQ(client.submit(0, clip), -EINVAL);
  EXPECT_EQ(vmaf_set_color(client.context, &kPqColor, nullptr), -EINVAL);
  ASSERT_EQ(vmaf_set_color(client.context, &kPqColor, &kPqColor), 0);
  client.submit_clip(clip);
  EXPECT_EQ(client.score(0), expected(kHdr10));
  EXPECT_EQ(client.feature("psnr_y", 0), expected(kHdr10));
  EXPECT_EQ(vmaf_set_color(client.context, &kPqColor, &kPqColor), -EINVAL);
}

TEST_F(HdrInterface, VariablesStateTheColourUnlessACallDoes) {
  setenv("ACUITY_COLOR", "limited,bt2020,smpte2084,bt2020nc", 1);
  const HdrClient alike;
  setenv("ACUITY_COLOR_DIST", "tv, bt2020, arib-std-b67, bt2020nc", 1);
  const HdrClient unlike;
  const HdrClient called;
  ASSERT_EQ(vmaf_set_color(called.context, &kPqColor, &kPqColor), 0);
  for (const HdrClient* client : {&alike, &unlike, &called}) {
    client->submit_clip(clip);
    EXPECT_EQ(client->score(0), expected(client == &unlike ? kHlg10 : kHdr10));
  }
  for (const char* malformed :
       {"pq", "limited,bt2020,pq", "limited,bt2020,qp,bt2020nc", "limited,bt2020,pq,bt709,x"}) {
    setenv("ACUITY_COLOR", malformed, 1);
    VmafContext* context = nullptr;
    EXPECT_EQ(vmaf_init(&context, {}), -EINVAL) << malformed;
  }
}

TEST_F(HdrInterface, TheTwoSidesMayDifferInSizeButNotInShape) {
  const HdrClient client(R"("resolution": {"display": 1080},)");
  ASSERT_EQ(vmaf_set_color(client.context, &kPqColor, &kPqColor), 0);
  EXPECT_EQ(client.submit_sizes(0, 16, 34), -EINVAL);
  EXPECT_EQ(client.submit_sizes(0, 16, 32), 0);
  EXPECT_EQ(client.submit_sizes(1, 16, 30), -EINVAL);
  ASSERT_EQ(client.flush(), 0);
  EXPECT_EQ(client.score(0), 108);  // the limit of PSNR at 16 bits
}

}  // namespace
}  // namespace acuity::test
