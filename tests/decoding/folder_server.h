// Serves a test's folder over HTTP, on a free port of the loopback interface.
#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "support/scratch_folder.h"

namespace acuity::test {

class FolderServer {
 public:
  explicit FolderServer(const ScratchFolder& folder) : folder_(folder) {
    unsetenv("http_proxy");
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    if (bind(socket_, any, length) != 0 || listen(socket_, 8) != 0 || getsockname(socket_, any, &length) != 0)
      throw std::runtime_error("cannot listen on the loopback interface");
    host_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this] {
      for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) answer(client);
    });
  }
  FolderServer(const FolderServer&) = delete;
  FolderServer& operator=(const FolderServer&) = delete;
  ~FolderServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  // With the port.
  [[nodiscard]] const std::string& host() const { return host_; }

 private:
  void answer(int client) const {
    std::string request;
    for (std::array<char, 1024> piece{}; !request.ends_with("\r\n\r\n");) {
      const ssize_t count = recv(client, piece.data(), piece.size(), 0);
      if (count <= 0) return;
      request.append(piece.data(), count);
    }
    const std::size_t start = request.find('/') + 1;
    const std::string body = folder_.read(request.substr(start, request.find_first_of("? ", start) - start));
    const std::string reply = fmt::format("HTTP/1.1 {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
                                          body.empty() ? "404 Not Found" : "200 OK", body.size(), body);
    send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
  }

  const ScratchFolder& folder_;
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string host_;
  std::thread thread_;
};

}  // namespace acuity::test
