#include "decoding/decoding.h"
#ifndef _WIN32
#include "decoding/folder_server.h"
#endif

namespace acuity::test {
namespace {

class Playlists : public Decoding {
 protected:
  Playlists() { options.protocols = {"http", "tcp"}; }

  // In five segments.
  void make_playlist(const std::string& name, const std::string& arguments = "") const {
    ffmpeg(fmt::format("-i ref {} {} -hls_time 0.4 -hls_list_size 0 {}", kPlainH264, arguments, name));
  }

  void make_endless(const std::string& name) const {
    const std::string text = folder.read(name);
    folder.write(name, text.substr(0, text.find("#EXT-X-ENDLIST")));
  }

  void make_master() const {
    make_playlist("low.m3u8", "-s 48x32");
    make_playlist("high.m3u8");
    make_playlist("poor.m3u8", "-crf 45");
    folder.write(
        "master.m3u8",
        "#EXTM3U\r\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID=\"a\",NAME=\"a\",URI=\"sound.m3u8\"\r\n"
        "#EXT-X-STREAM-INF:BANDWIDTH=900,RESOLUTION=48x32\r\nlow.m3u8\r\n"
        "#EXT-X-STREAM-INF:AVERAGE-BANDWIDTH=999,BANDWIDTH=200,RESOLUTION=96x64\r\npoor.m3u8\r\n"
        "#EXT-X-STREAM-INF:BANDWIDTH=500,CODECS=\"mp4a.40.2,avc1.64001f\",RESOLUTION=96x64\r\nhigh.m3u8\r\n"
        "#EXT-X-STREAM-INF:BANDWIDTH=600,RESOLUTION=96x64,AUDIO=\"a\"\r\nhigh.m3u8\r\n"
        "#EXT-X-STREAM-INF:BANDWIDTH=64,CODECS=\"mp4a.40.2\"\r\nsound.m3u8\r\n"
        "#EXT-X-I-FRAME-STREAM-INF:BANDWIDTH=9,RESOLUTION=96x64,URI=\"keys.m3u8\"\r\n");
  }

  std::vector<std::string> variant_paths(const std::string& path) const {
    std::vector<std::string> paths;
    for (const Variant& variant : variants_of(path, options)) paths.push_back(variant.path);
    return paths;
  }
};

#ifndef _WIN32
TEST_F(Playlists, ListsAreReadOnlyUnderTheirOwnExtensions) {
  make_playlist("a.m3u8", "-hls_segment_type fmp4");
  ffmpeg("-i a.m3u8 -c copy a.mp4 -c copy a.mpd");
  folder.write("a.ffconcat", "ffconcat version 1.0\nfile a.mp4\n");
  const std::vector<std::size_t> right = pictures("a.mp4");
  const FolderServer server(folder);
  for (const std::string list : {"a.m3u8", "a.ffconcat", "a.mpd"}) {
    EXPECT_EQ(pictures(list), right);
    folder.write("posing.mp4", folder.read(list));
    EXPECT_THAT(read("posing.mp4").failure, HasSubstr("only under a name that ends in")) << list;
    EXPECT_EQ(shell("cat posing.mp4 | acuity ref -").code, 255) << list;
    folder.write("outer.ffconcat", "ffconcat version 1.0\nfile 'pos'ing.mp4\n");
    folder.write("outer.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nposing.mp4\n#EXT-X-ENDLIST\n");
    folder.write("master.m3u8", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nposing.mp4\n");
    for (const std::string name : {"posing.mp4", "outer.ffconcat", "outer.m3u8", "master.m3u8"}) {
      for (const std::string& way : {name, "http://" + server.host() + "/" + name}) {
        EXPECT_THAT(read(way), testing::FieldsAre(testing::_, IsEmpty(), IsEmpty(), Not(IsEmpty())))
            << list << " by " << way;
      }
    }
  }
}
#endif

TEST_F(Playlists, TheirPartsAreKnownWithoutDecoding) {
  make_playlist("a.m3u8", "-hls_segment_type fmp4");
  ffmpeg("-i a.m3u8 -c copy a.mp4 -c copy a.mpd");
  folder.write("a.txt", "ffconcat version 1.0\nfile inner.ffconcat\n");
  folder.write("inner.ffconcat", "ffconcat version 1.0\n# a remark\nfile 'a.mp4'\n");
  const std::map<std::string, std::vector<std::string>> parts{
      {"a.m3u8", {"init.mp4", "a0.m4s", "a1.m4s", "a2.m4s", "a3.m4s", "a4.m4s"}},
      {"a.mpd", {"chunk-stream0-00001.m4s", "init-stream0.m4s"}},
      {"a.txt", {"inner.ffconcat", "a.mp4"}},
      {"a.mp4", {}}};
  for (auto [name, files] : parts) {
    for (std::string& file : files) file = folder.joined(file);
    EXPECT_EQ(local_files_of(folder.path(name)), files);
    EXPECT_EQ(open(name)->info().parts, files);
    EXPECT_EQ(open(name)->info().is_one_file, files.empty()) << name;
  }
}

TEST_F(Playlists, ALocalOneWithoutAnEndIsReadWhole) {
  make_playlist("a.m3u8");
  const std::vector<std::size_t> whole = pictures("a.m3u8");
  ASSERT_THAT(whole, SizeIs(kFrames));
  make_endless("a.m3u8");
  folder.write("master.m3u8", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\na.m3u8\n");
  EXPECT_EQ(pictures("a.m3u8"), whole);
  EXPECT_EQ(pictures("master.m3u8"), whole);
  EXPECT_EQ(read("a.m3u8", 40).pictures, part(whole, 40));
}

#ifndef _WIN32
TEST_F(Playlists, ASegmentThatIsAPipeIsRefused) {
  make_playlist("a.m3u8");
  shell("rm a3.ts; mkfifo a3.ts");
  EXPECT_THAT(read("a.m3u8").failure, HasSubstr("a3.ts', which is no regular file"));
}

TEST_F(Playlists, CancellingEndsTheWaitForALiveStream) {
  make_playlist("a.m3u8");
  make_endless("a.m3u8");
  std::string text = folder.read("a.m3u8");
  folder.write("a.m3u8",
               text.replace(text.rfind("#EXTINF:"), 9, "#EXTINF:3600"));  // until it is loaded again
  const FolderServer server(folder);
  std::atomic<bool> cancel = false;
  options.cancel = &cancel;
  const std::jthread user([&cancel] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    cancel = true;
  });
  EXPECT_THAT(read("http://" + server.host() + "/a.m3u8").failure, Not(IsEmpty()));
  EXPECT_TRUE(cancel);
}

TEST_F(Playlists, AMasterHasItsVideoVariantsAndOpensAsTheBest) {
  make_master();
  const FolderServer server(folder);
  for (const std::string& place : {folder.path(), "http://" + server.host() + "/"}) {
    EXPECT_THAT(variant_paths(place + "master.m3u8"),
                ElementsAre(place + "low.m3u8", place + "poor.m3u8", place + "high.m3u8"));
    EXPECT_THAT(variant_paths(place + "low.m3u8"), IsEmpty());
  }
  EXPECT_THAT(variant_paths(folder.path("ref")), IsEmpty());
  const std::vector<std::size_t> high = pictures("high.m3u8");
  EXPECT_EQ(pictures("master.m3u8"), high);
  EXPECT_EQ(pictures("http://" + server.host() + "/master.m3u8"), high);
  EXPECT_EQ(read("master.m3u8").info.stream, 2);
  EXPECT_EQ(read("master.m3u8").info.parts, local_files_of(folder.path("master.m3u8")));
  const std::vector<std::size_t> low = pictures("low.m3u8");
  options.stream = 0;
  EXPECT_EQ(pictures("master.m3u8"), low);
  options.stream = 3;
  EXPECT_THAT(read("master.m3u8").failure, HasSubstr("its variants are 0 to 2"));
}

TEST_F(Playlists, NoSecretOfAnAddressIsShown) {
  make_playlist("a.m3u8");
  std::string text = folder.read("a.m3u8");
  folder.write("a.m3u8", text.replace(text.find("a3.ts"), 5, "lost.ts?key=secret"));
  const FolderServer server(folder);
  const std::string site = "http://me:secret@" + server.host() + "/";
  const Reading reading = read(site + "a.m3u8?token=secret");
  EXPECT_THAT(reading.pictures, SizeIs(testing::Gt(30)));
  EXPECT_EQ(reading.info.path, "http://***@" + server.host() + "/a.m3u8?token=***");
  EXPECT_THAT(reading.info.name + reading.failure,
              testing::AllOf(HasSubstr("lost.ts"), Not(HasSubstr("secret"))));
  for (const bool allowed : {true, false}) {
    if (!allowed) options.protocols.clear();
    for (const char* const name : {"lost.mp4?secret", "lost.m3u8?token=secret"}) {
      EXPECT_THAT(read(site + name).failure,
                  testing::AllOf(HasSubstr(allowed ? "404" : "--allow_protocols"), Not(HasSubstr("secret"))));
    }
  }
}
#endif

TEST(Addresses, LoseTheirSecretsWithinAnyText) {
  for (const auto& [text, right] : std::map<std::string, std::string>{
           {"a.mp4?x=1 me@host", "a.mp4?x=1 me@host"},
           {"https://host:8080/a@b.mp4", "https://host:8080/a@b.mp4"},
           {"https://token@host/a?x=1&y=2#z", "https://***@host/a?x=***&y=***#***"},
           {"ftp://me:p@ss@host/a", "ftp://***@host/a"},
           {"ftp://me:p/s#s@host/a", "ftp://***@host/a"},
           {"https://host/a b?token=c d", "https://host/a b?token=***"},
           {"http://host?dG9rZW4=&bare", "http://host?***&***"},
           {"cache://https://me:pw@host/a", "cache://https://***@host/a"},
           {"'srt://me:it's@[::1]:9?key=k': no, nor rtmp://u:p@h",
            "'srt://***@[::1]:9?key=***': no, nor rtmp://***@h"},
           {R"(["http://h/?a=1","b"])", R"(["http://h/?a=***","b"])"}}) {
    EXPECT_EQ(redacted(text), right);
    EXPECT_EQ(redacted(right), right);
  }
}

TEST(Addresses, LinksResolveAsInABrowser) {
  const std::string base = "https://host/a/b/list.m3u8?from=/x/y";
  EXPECT_EQ(resolve_link(base, "../c.m3u8?k=../1"), "https://host/a/c.m3u8?k=../1");
  EXPECT_EQ(resolve_link(base, "/c.m3u8"), "https://host/c.m3u8");
  EXPECT_EQ(resolve_link(base, "//other/c.m3u8"), "https://other/c.m3u8");
  EXPECT_EQ(resolve_link("list.m3u8", "c.ts"), "c.ts");
}

}  // namespace
}  // namespace acuity::test
