// acuity_manual man|bash|zsh|fish FILE
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "cli/manual/manual.h"

int main(int argc, char** argv) {
  using namespace acuity::manual;
  const std::map<std::string, std::string (*)()> writers{
      {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  if (argc != 3 || !writers.contains(argv[1])) {
    std::cerr << "usage: acuity_manual man|bash|zsh|fish FILE\n";
    return 1;
  }
  try {
    const std::string text = writers.at(argv[1])();
    std::filesystem::create_directories(std::filesystem::absolute(argv[2]).parent_path());
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(argv[2]);
    file << text << std::flush;
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "acuity_manual: " << argv[2] << ": " << error.what() << '\n';
    return 1;
  }
}
