// A folder of files that lasts as long as a test.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

#ifdef _WIN32
#include <process.h>
#endif

namespace acuity::test {

class ScratchFolder {
 public:
  ScratchFolder() {
    do {
      const std::string name = "acuity-test-" + std::to_string(std::random_device()());
#ifdef _WIN32
      root_ = "/tmp/" + name;  // a name that Wine and the shell both know
#else
      root_ = std::filesystem::temp_directory_path() / name;
#endif
    } while (!std::filesystem::create_directory(root_));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
#ifdef _WIN32
    // Wine cannot remove the shell's pipes, and remove_all() would try for ever.
    _spawnl(_P_NOWAIT, "/bin/rm", "/bin/rm", "-rf", root_.c_str(), nullptr);
#else
    std::filesystem::remove_all(root_);
#endif
  }

  std::string path(const std::string& name = "") const { return root_ + '/' + name; }
  // With the system's own separator.
  std::string joined(const std::string& name) const { return (std::filesystem::path(root_) / name).string(); }

  // Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(std::filesystem::path(path(name)), std::ios::binary) << bytes;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(std::filesystem::path(path(name)), std::ios::binary).rdbuf();
    return bytes.str();
  }

  std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(root_))
      found.insert(entry.path().filename().string());
    return found;
  }

 private:
  std::string root_;
};

}  // namespace acuity::test
