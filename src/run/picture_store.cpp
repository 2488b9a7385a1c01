#include "run/picture_store.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

#include "gpu/video_engines.h"
#include "input/picture_buffer.h"

namespace acuity {
namespace {

// Where the planes of a picture lie in its block.
class BlockLayout {
 public:
  explicit BlockLayout(const Format& format) : format_(format) {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const int width = divide_up(format.width, plane > 0 ? 1 << format.chroma_shift_x() : 1);
      const int height = divide_up(format.height, plane > 0 ? 1 << format.chroma_shift_y() : 1);
      planes_[plane] = {bytes_, round_up(width, 16), width, height};
      bytes_ += round_up(static_cast<std::size_t>(stride_of(plane)) * height, std::size_t{256});
    }
  }

  [[nodiscard]] const Format& format() const { return format_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] int stride_of(int plane) const { return planes_[plane].stride * format_.sample_bytes(); }
  // From a point of luma on.
  [[nodiscard]] gpu::DevicePlane plane(Address block, int index, int left = 0, int top = 0) const {
    gpu::DevicePlane part = planes_[index];
    if (index > 0) left >>= format_.chroma_shift_x();
    if (index > 0) top >>= format_.chroma_shift_y();
    part.address += block + (static_cast<Address>(top) * part.stride + left) * format_.sample_bytes();
    return part;
  }

 private:
  Format format_;
  std::array<gpu::DevicePlane, kMaxPlanes> planes_;
  std::size_t bytes_ = 0;
};

// Bands, and their rows on the device.
struct DeviceBands {
  Bands bands;
  std::shared_ptr<gpu::Buffer> rows;
};
using SummedBands = std::vector<std::pair<Bands, CellSums>>;

// Runs some stages and then the sums of cells, with one wait.
class Summer {
 public:
  Summer(gpu::Device& device, std::unique_ptr<gpu::Program> program)
      : device_(device), program_(std::move(program)) {}

  SummedBands run(std::vector<gpu::Stage> stages, const BlockLayout& layout, Address block,
                  std::span<const DeviceBands> wanted) {
    const std::size_t bytes = wanted.size() * sizeof(CellSums);
    if (bytes > room_) {
      on_device_ = device_.allocate(bytes, gpu::Place::device);
      on_host_ = device_.allocate(bytes, gpu::Place::host);
      room_ = bytes;
    }
    gpu::Stage& summing = stages.emplace_back();
    for (const auto& [bands, rows] : wanted) {
      gpu::DevicePlane luma = layout.plane(block, 0, bands.left);
      luma.width = bands.width;
      summing.emplace_back(sum_cells(luma, layout.format().bits, rows->address(), Bands::kRows,
                                     on_device_->address() + summing.size() * sizeof(CellSums)));
    }
    if (bytes > 0) stages.push_back({gpu::Copy{{on_host_.get()}, {on_device_.get()}, bytes}});
    program_->record(stages);
    program_->submit({});
    program_->wait();
    SummedBands summed(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      summed[i].first = wanted[i].bands;
      std::memcpy(summed[i].second.data(), on_host_->data() + i * sizeof(CellSums), sizeof(CellSums));
    }
    return summed;
  }

 private:
  gpu::Device& device_;
  std::unique_ptr<gpu::Buffer> on_device_;
  std::unique_ptr<gpu::Buffer> on_host_;
  std::size_t room_ = 0;
  std::unique_ptr<gpu::Program> program_;
};

class PictureStore {
 public:
  PictureStore(std::shared_ptr<gpu::Device> device, std::shared_ptr<gpu::VideoEngines> engines)
      : device_(std::move(device)),
        engines_(std::move(engines)),
        summer_(*device_, device_->make_program(gpu::Queue::device_copy)) {}

  [[nodiscard]] gpu::Device& device() const { return *device_; }
  [[nodiscard]] gpu::VideoEngines& engines() const { return *engines_; }

  // The pool grows to what the decoders' budget lets them hold. A driver rounds each allocation up to 2 MB.
  gpu::Location take_block(const BlockLayout& layout) {
    constexpr std::size_t kBlocksAtOnce = 16;
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      slabs_.push_back(device_->allocate(kBlocksAtOnce * layout.bytes(), gpu::Place::device));
      for (std::size_t i = 0; i < kBlocksAtOnce; ++i)
        free_.push_back({slabs_.back().get(), i * layout.bytes()});
    }
    const gpu::Location block = free_.back();
    free_.pop_back();
    return block;
  }

  void give_back(const gpu::Location& block) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(block);
  }

  // All that were ever asked for. Decoders sum these at once, so the pairing need not wait for the device.
  std::vector<DeviceBands> usual_bands() {
    const std::scoped_lock lock(mutex_);
    return bands_;
  }

  CellSums sum_now(const BlockLayout& layout, Address block, const Bands& bands) {
    const DeviceBands wanted = enlist(bands);
    const std::scoped_lock lock(running_);
    return summer_.run({}, layout, block, {&wanted, 1}).front().second;
  }

  void download(const BlockLayout& layout, const gpu::Location& block, const WritablePicture& picture) {
    const std::scoped_lock lock(running_);
    if (!staging_) staging_ = device_->allocate(layout.bytes(), gpu::Place::host);
    summer_.run({gpu::Stage{gpu::Copy{{staging_.get()}, block, layout.bytes()}}}, layout, 0, {});
    Picture staged;
    for (int index = 0; index < kMaxPlanes; ++index) {
      const gpu::DevicePlane plane = layout.plane(0, index);
      staged[index] = {staging_->data() + plane.address, layout.stride_of(index), plane.width, plane.height};
    }
    copy_planes(staged, picture, layout.format().sample_bytes());
  }

 private:
  DeviceBands enlist(const Bands& bands) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = std::ranges::find(bands_, bands, &DeviceBands::bands); known != bands_.end())
      return *known;
    bands_.push_back({bands, gpu::upload(*device_, std::as_bytes(std::span(bands.rows)))});
    return bands_.back();
  }

  std::shared_ptr<gpu::Device> device_;
  std::shared_ptr<gpu::VideoEngines> engines_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<gpu::Buffer>> slabs_;
  std::vector<gpu::Location> free_;
  std::vector<DeviceBands> bands_;
  std::mutex running_;  // for the next two
  std::unique_ptr<gpu::Buffer> staging_;
  Summer summer_;
};

class StoredPicture final : public DevicePicture {
 public:
  StoredPicture(std::shared_ptr<PictureStore> store, const Format& format)
      : store_(std::move(store)), layout_(format), block_(store_->take_block(layout_)) {}
  StoredPicture(const StoredPicture&) = delete;
  StoredPicture& operator=(const StoredPicture&) = delete;
  ~StoredPicture() override { store_->give_back(block_); }

  void fill(gpu::Stage reading, const Surface& surface, Summer& summer) {
    const int bytes = surface.format.sample_bytes();
    ImportedPicture from;
    std::array<gpu::DevicePlane, kMaxPlanes> to;
    for (int index = 0; index < kMaxPlanes; ++index) {
      const Plane& plane = surface.planes[surface.semi_planar ? std::min(index, 1) : index];
      from[index] = {reinterpret_cast<Address>(plane.data), static_cast<int>(plane.stride)};
      if (surface.semi_planar) from[index].partner = index - 1;
      if (surface.semi_planar) from[index].shift = 8 * bytes - surface.format.bits;
      to[index] = layout_.plane(address(), index);
    }
    summed_ = summer.run({std::move(reading), {unpack_picture(from, to, bytes)}}, layout_, address(),
                         store_->usual_bands());
  }

  [[nodiscard]] ImportedPicture planes_from(int left, int top) const {
    ImportedPicture planes;
    for (int index = 0; index < kMaxPlanes; ++index)
      planes[index] = {layout_.plane(address(), index, left, top).address, layout_.stride_of(index)};
    return planes;
  }

  void download(const WritablePicture& picture) const override { store_->download(layout_, block_, picture); }

  [[nodiscard]] CellSums sum_cells(const Bands& bands) const override {
    const auto known = std::ranges::find(summed_, bands, &SummedBands::value_type::first);
    return known != summed_.end() ? known->second : store_->sum_now(layout_, address(), bands);
  }

 private:
  [[nodiscard]] Address address() const { return block_.address(); }

  std::shared_ptr<PictureStore> store_;
  BlockLayout layout_;
  gpu::Location block_;
  SummedBands summed_;
};

class StoreSink final : public SurfaceSink {
 public:
  explicit StoreSink(std::shared_ptr<PictureStore> store)
      : store_(std::move(store)),
        port_(store_->engines().open_port()),
        summer_(store_->device(), std::move(port_.program)) {}

  [[nodiscard]] const DecoderAccess& access() const override { return port_.access; }
  [[nodiscard]] bool decoded_cleanly(void* decoder, int surface) const override {
    return port_.decoded_cleanly(decoder, surface);
  }

  std::shared_ptr<const DevicePicture> keep(Surface surface) override {
    gpu::Stage reading;
    if (surface.image.handle != 0) reading.emplace_back(read_image(surface));
    auto picture = std::make_shared<StoredPicture>(store_, surface.format);
    picture->fill(std::move(reading), surface, summer_);
    return picture;
  }

 private:
  // Gives the surface the planes that the copy fills.
  gpu::ReadImage read_image(Surface& surface) {
    const auto [width, height, bits, chroma] = surface.format;
    const int stride = round_up(width, 32);
    const int row_bytes = stride * surface.format.sample_bytes();
    const std::size_t luma_bytes = static_cast<std::size_t>(row_bytes) * height;
    if (!copy_) copy_ = store_->device().allocate(luma_bytes * 3 / 2, gpu::Place::device);
    const auto [handle, layout, semaphore, value] = surface.image;
    gpu::ReadImage read{{handle, layout, semaphore, value}, true};
    for (int plane = 0; plane < 2; ++plane) {
      const gpu::Location start{copy_.get(), plane * luma_bytes};
      read.planes[plane] = {start, stride >> plane, width >> plane, height >> plane};
      surface.planes[plane] = {reinterpret_cast<const std::byte*>(start.address()), row_bytes};
    }
    return read;
  }

  std::shared_ptr<PictureStore> store_;
  gpu::VideoEngines::Port port_;
  std::unique_ptr<gpu::Buffer> copy_;  // of an image, which kernels cannot read
  Summer summer_;
};

}  // namespace

SinkMaker make_picture_store(std::shared_ptr<gpu::Device> device,
                             std::shared_ptr<gpu::VideoEngines> engines) {
  return [store = std::make_shared<PictureStore>(std::move(device), std::move(engines))] {
    return std::make_unique<StoreSink>(store);
  };
}

ResidentPicture as_resident(const Frame& frame, const Converter& converter) {
  std::optional<KernelConversion> conversion = frame.on_device ? converter.on_device(frame) : std::nullopt;
  if (!conversion) return {};
  return {static_cast<const StoredPicture&>(*frame.on_device).planes_from(conversion->left, conversion->top),
          std::move(conversion->scaler), frame.on_device};
}

}  // namespace acuity
