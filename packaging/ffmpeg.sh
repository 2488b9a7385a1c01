# shellcheck shell=bash
# The FFmpeg of the portable packages, for libraries.sh. docs/install.md lists what it reads.
# shellcheck disable=SC2154

ffmpeg_decoders=(
  # Delivery
  h264 hevc vvc libdav1d vp8 vp9 mpeg1video mpeg2video mpeg4 h263 flv 'msmpeg4v*' wmv1 wmv2 wmv3 vc1 theora vp6f
  # Masters and intermediates
  prores dnxhd cfhd ffv1 ffvhuff huffyuv utvideo magicyuv lagarith dvvideo jpeg2000 dirac hqx hq_hqa speedhq aic
  qtrle hap
  # Uncompressed
  rawvideo bitpacked v210 v210x v308 v408 v410 r210 r10k avrp avui y41p yuv4 zero12v
  # Images
  png apng mjpeg mjpegb jpegls tiff dpx exr bmp gif webp targa sgi psd qoi pam pbm pgm pgmyuv ppm pfm phm
  # Without these, FFmpeg reads seconds of a transport stream in search of its sound's format.
  aac aac_latm ac3 eac3 mp2 mp3
)
ffmpeg_demuxers=(
  mov matroska mpegts mpegps mxf avi flv live_flv asf ogg nut ivf dv gxf yuv4mpegpipe hls dash concat rtsp
  h264 hevc vvc av1 obu mpegvideo m4v h263 vc1 dirac dnxhd mjpeg rawvideo image2 image2pipe 'image_*_pipe' gif apng
  # So that a file of sound is refused as one.
  aac ac3 eac3 mp3 flac wav
)
ffmpeg_protocols=(file pipe data cache crypto http https httpproxy tcp tls udp rtp rtmp rtmps ftp)
# For src/input/libav/deinterlacer.cpp.
ffmpeg_filters=(yadif bwdif fieldmatch decimate tpad split scale)

ffmpeg_options=(
  --disable-everything --disable-autodetect --disable-programs --disable-doc --disable-debug --disable-avdevice
  --disable-swresample --disable-postproc --disable-iamf --disable-static --enable-shared
  # Under these names they cannot meet another FFmpeg in the same process.
  --build-suffix=-acuity
  --enable-zlib --enable-libdav1d --enable-libxml2 --enable-ffnvcodec --enable-cuda --enable-nvdec --enable-vulkan
  --enable-parsers '--enable-hwaccel=h264_nvdec,hevc_nvdec,h264_vulkan,hevc_vulkan' '--enable-encoder=mjpeg,png'
  '--enable-bsf=extract_extradata,*_mp4toannexb'
  "${ffmpeg_decoders[@]/#/--enable-decoder=}" "${ffmpeg_demuxers[@]/#/--enable-demuxer=}"
  "${ffmpeg_protocols[@]/#/--enable-protocol=}" "${ffmpeg_filters[@]/#/--enable-filter=}"
)

# src/input/libav/hardware.cpp reads a private record of libavcodec, which must be as it expects.
check_nvdec_record() {
  grep -q -F 'frame->buf[1] = av_buffer_create((uint8_t *)unmap_data, sizeof(*unmap_data),' "$source/libavcodec/nvdec.c"
  grep -q -F 'unmap_data->idx = cf->idx;' "$source/libavcodec/nvdec.c"
  grep -q -E 'unmap_data->decoder = [a-z]+_refstruct_ref\(cf->decoder\);' "$source/libavcodec/nvdec.c"
  "$ACUITY_CROSS_CC" -fsyntax-only -w -I. -I"$source" -I"$prefix/include" -x c - <<'END'
#include "libavcodec/nvdec.c"
_Static_assert(sizeof(NVDECFrame) == 32 && offsetof(NVDECFrame, idx) == 0 && offsetof(NVDECFrame, decoder) == 24, "");
_Static_assert(_Generic((NVDECFrame){0}.decoder, NVDECDecoder*: 1) && offsetof(NVDECDecoder, decoder) == 0, "");
END
}

build_ffmpeg() {
  local options=("${ffmpeg_options[@]}")
  if [[ $platform == windows ]]; then
    options+=(--target-os=mingw32 --enable-schannel --enable-w32threads --extra-ldflags=-static-libgcc
      --extra-libs=-l:libwinpthread.a)
  else
    # The licence of Mbed TLS goes with version 3 of the LGPL only.
    options+=(--target-os=linux --enable-mbedtls --enable-version3 --enable-pthreads --extra-libs=-pthread)
  fi
  "$source/configure" "${options[@]}" --prefix="$prefix" --arch=x86_64 --cross-prefix="$tools" \
    --cc="$ACUITY_CROSS_CC" --host-cc=gcc --pkg-config=pkg-config --pkg-config-flags=--static \
    --extra-cflags="-I$prefix/include" --extra-ldflags="-L$prefix/lib"
  grep -q '^#define CONFIG_GPL 0' config.h
  (($(grep -c -E '^#define CONFIG_(H264|HEVC)_(NVDEC|VULKAN)_HWACCEL 1' config_components.h) == 4))
  check_nvdec_record
  make --jobs "$jobs" install
}
