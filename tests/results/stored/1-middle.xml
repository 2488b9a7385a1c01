<VMAF version="3.2.0">
  <params qualityWidth="64" qualityHeight="48" />
  <fyi fps="2338.60" />
  <frames>
    <frame frameNum="2" psnr_y="22.509347" VMAF_integer_feature_motion_sad_score="0.000000" integer_motion2="0.000000" integer_motion3="0.000000" />
    <frame frameNum="3" psnr_y="22.495317" VMAF_integer_feature_motion_sad_score="0.072310" integer_motion2="0.000000" integer_motion3="0.000000" />
  </frames>
  <pooled_metrics>
    <metric name="psnr_y" min="22.495317" max="22.509347" mean="22.502332" harmonic_mean="22.502330" />
    <metric name="VMAF_integer_feature_motion_sad_score" min="0.000000" max="0.072310" mean="0.036155" harmonic_mean="0.034893" />
    <metric name="integer_motion2" min="0.000000" max="0.000000" mean="0.000000" harmonic_mean="0.000000" />
    <metric name="integer_motion3" min="0.000000" max="0.000000" mean="0.000000" harmonic_mean="0.000000" />
  </pooled_metrics>
  <aggregate_metrics apsnr_y="22.502326" />
  <acuity format_version="1" version="0.1.0" complete="true">
    <reference path="ref.y4m" bytes="27740" fingerprint="9742668b747853018bf17ab04c56fc35" container="y4m" frame_rate="25/1" bitrate="921600" sample_aspect="1/1" full_range="false" interlaced="false" skipped_frames="0">
      <format width="64" height="48" bits="8" chroma="420" />
    </reference>
    <distorted path="dis.y4m" bytes="7024" fingerprint="01be482533aeb35b6f9dbdd0ea515bf5" container="y4m" frame_rate="25/1" bitrate="230400" sample_aspect="1/1" full_range="false" interlaced="false" skipped_frames="0">
      <format width="32" height="24" bits="8" chroma="420" />
    </distorted>
    <format width="64" height="48" bits="8" chroma="420" />
    <settings features="psnr=enable_apsnr=true:enable_chroma=false motion" no_prediction="true" />
    <conversion input="distorted" kind="size" from="32x24" to="64x48 (bicubic)" />
    <pairing by="frame" align="warn" unpaired_frames="0" />
    <range first="2" end="4" reaches_end="false" subsample="1" />
    <statistics name="psnr_y" median="22.502332" stddev="0.007015" p1="22.495457" p5="22.496018">
      <worst_frame frame="3" time="00:00:00.120" score="22.495317" />
      <worst_stretch first="2" end="4" time="00:00:00.080" mean="22.502332" />
    </statistics>
    <statistics name="VMAF_integer_feature_motion_sad_score" median="0.036155" stddev="0.036155" p1="0.000723" p5="0.003616" />
    <statistics name="integer_motion2" median="0.000000" stddev="0.000000" p1="0.000000" p5="0.000000" />
    <statistics name="integer_motion3" median="0.000000" stddev="0.000000" p1="0.000000" p5="0.000000" />
    <piece>
      <column>psnr_y</column>
      <column>VMAF_integer_feature_motion_sad_score</column>
      <column>integer_motion2</column>
      <column>integer_motion3</column>
      <aggregation metric="psnr">
        <options enable_apsnr="true" enable_chroma="false" enable_mse="false" min_sse="0" reduced_hbd_peak="false" />
      </aggregation>
      <row>2 22.50934703062733 0 0 0</row>
      <row>3 22.4953168487882 0.0723101298014323 0 0</row>
      <sum>2 1120900</sum>
      <sum>3 1124527</sum>
    </piece>
    <device backend="cpu" index="0" name="AMD EPYC, AVX2" />
  </acuity>
</VMAF>
