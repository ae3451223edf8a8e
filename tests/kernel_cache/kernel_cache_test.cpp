#include "runtime/kernel_cache.h"

#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include <csignal>
#include <set>

#include "support/error.h"
#include "support/files.h"

namespace sateen::runtime {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// An installation whose helper is a script that counts its runs.
class Cache : public testing::Test {
 protected:
  Cache() {
    fs::create_directories(root.path() / "libexec");
    fs::create_directories(root.path() / "lib" / "sateen");
    write_file(root.path() / "runs", "");
    install_helper(R"(echo "code for $6" > "$5")");
  }

  void install_helper(const std::string& script) {
    write_file(helper, "#!/bin/sh\nprintf x >> \"${0%/*}/../runs\"\n" + script + "\n");
    fs::permissions(helper, fs::perms::owner_all);
  }

  std::string lower(const std::string& argument = "a", const std::string& ir = "ir") const {
    const std::string bytes = image::serialize({}, {}, std::array{image::Code{.architecture = 800, .bytes = ir}});
    return KernelCache(root.path(), folder).lower(image::Image(bytes), "cpu", {&argument, 1});
  }

  size_t runs() const { return fs::file_size(root.path() / "runs"); }
  bool works() const { return read_file(lower()).starts_with("code for a\n"); }

  /// Starts a process that exits with what `body` returns.
  template <class Body>
  static pid_t in_child(Body body) {
    const pid_t child = fork();
    if (child == 0) _exit([&]() noexcept { return body(); }());
    return child;
  }

  static int status_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  const TemporaryFolder root;
  const fs::path helper = root.path() / "libexec" / "sateen-lower";
  std::optional<fs::path> folder = root.path() / "my cache";
};

TEST_F(Cache, AnEntryIsBuiltOnce) {
  EXPECT_TRUE(works());
  EXPECT_THAT(lower(), StartsWith(folder->string()));
  EXPECT_EQ(runs(), 1);
}

TEST_F(Cache, WhateverChangesTheCodeChangesTheKey) {
  std::set<std::string> paths = {lower(), lower("b"), lower("a", "other ir")};
  setenv("SATEEN_CPU_TARGET", "x86-64-v2", 1);
  paths.insert(lower());
  unsetenv("SATEEN_CPU_TARGET");
  write_file(root.path() / "lib" / "sateen" / "cpu.bc", "new library");
  paths.insert(lower());
  install_helper(R"(echo "better code" > "$5")");
  paths.insert(lower());
  EXPECT_EQ(paths.size(), 6);
}

TEST_F(Cache, ADamagedEntryIsRebuilt) {
  const std::string path = lower();
  const std::string whole = read_file(path);
  for (const std::string& damaged : {std::string(), whole.substr(0, 9), whole.substr(0, whole.size() - 1),
                                     "C" + whole.substr(1), whole + "x", read_file(lower("b"))}) {
    write_file(path, damaged);
    const size_t before = runs();
    EXPECT_EQ(read_file(lower()), whole);
    EXPECT_EQ(runs(), before + 1);
  }
}

TEST_F(Cache, AnUnwritableOrAbsentFolderStillGivesCode) {
  folder = helper / "under a file";
  const std::string first = lower();
  folder.reset();
  EXPECT_THAT(read_file(lower("b")), StartsWith("code for b\n"));
  EXPECT_THAT(read_file(first), StartsWith("code for a\n"));
  EXPECT_EQ(lower(), first);
  EXPECT_EQ(runs(), 2);
}

TEST_F(Cache, CodeIsNotServedFromAFolderThatForbidsRunningIt) {
  constexpr int kCannotMount = 77;
  fs::create_directories(*folder);
  const int status = status_of(in_child([&] {
    // The mount is private to the child.
    if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("tmpfs", folder->c_str(), "tmpfs", MS_NOEXEC, nullptr) != 0) {
      return kCannotMount;
    }
    return works() && lower().starts_with("/proc/") && runs() == 1 ? 0 : 1;
  }));
  if (status == kCannotMount) GTEST_SKIP() << "this user may not mount a file system";
  EXPECT_EQ(status, 0);
}

TEST_F(Cache, SixteenProcessesAtOnceShareOneBuild) {
  install_helper(R"(sleep 0.2; echo "code for $6" > "$5")");
  std::array<pid_t, 16> children{};
  for (pid_t& child : children) child = in_child([&] { return works() ? 0 : 1; });
  for (const pid_t child : children) EXPECT_EQ(status_of(child), 0);
  EXPECT_EQ(runs(), 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(*folder / "kernels"), {}), 2);  // The entry and the lock.
}

TEST_F(Cache, WhatWasUsedLongestAgoMakesRoom) {
  install_helper(R"(head -c 100000 /dev/zero > "$5")");
  setenv("SATEEN_CACHE_SIZE", "1", 1);
  const fs::path favourite = lower("favourite");
  const fs::path forgotten = lower("forgotten");
  const fs::path foreign = *folder / "kernels" / "notes.so";
  write_file(foreign, "the user's own");
  for (int i = 0; i < 24; ++i) {
    // The file system's clock is coarser than this loop.
    for (const auto& file : fs::directory_iterator(*folder / "kernels"))
      fs::last_write_time(file, file.last_write_time() - std::chrono::minutes(1));
    lower("favourite");
    EXPECT_TRUE(fs::exists(lower(std::to_string(i))));
    uintmax_t bytes = 0;
    for (const auto& file : fs::directory_iterator(*folder / "kernels")) bytes += file.file_size();
    EXPECT_LE(bytes, 1 << 20);
  }
  EXPECT_EQ(runs(), 26);
  EXPECT_TRUE(fs::exists(favourite) && fs::exists(foreign) && !fs::exists(forgotten));

  setenv("SATEEN_CACHE_SIZE", "1G", 1);
  EXPECT_THAT([&] { lower("new"); }, ThrowsMessage<UserError>(HasSubstr("SATEEN_CACHE_SIZE is '1G'")));
  unsetenv("SATEEN_CACHE_SIZE");
}

TEST_F(Cache, TheHelpersRefusalIsPassedOnAndNotKept) {
  install_helper(R"(echo half > "$5"; echo 'a.cu:3: {no}' >&2; exit 1)");
  for (int again = 0; again < 2; ++again) EXPECT_THAT([&] { lower(); }, ThrowsMessage<UserError>("a.cu:3: {no}"));
  EXPECT_EQ(runs(), 2);
  install_helper("kill -9 $$");
  EXPECT_THAT([&] { lower(); }, ThrowsMessage<UserError>(HasSubstr("status 137")));
  fs::remove(helper);
  EXPECT_THAT([&] { lower(); }, ThrowsMessage<UserError>(HasSubstr("cannot run " + helper.string())));
}

TEST_F(Cache, AProgramMayIgnoreItsChildren) {
  const auto earlier = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_TRUE(works());
  install_helper("echo refused; exit 1");
  EXPECT_THAT([&] { lower(); }, ThrowsMessage<UserError>("refused"));
  std::signal(SIGCHLD, earlier);
}

}  // namespace
}  // namespace sateen::runtime
