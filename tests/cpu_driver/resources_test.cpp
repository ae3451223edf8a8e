#include <cstring>
#include <future>
#include <map>
#include <random>
#include <set>

#include "drivers/cpu/machine.h"
#include "fixture.h"
#include "support/files.h"

namespace sateen::driver {
namespace {

using Resources = CpuDriver;
constexpr MemoryKind kDevice = MemoryKind::kDevice;

TEST_F(Resources, BlocksAreAlignedAndApartAndAllComeBack) {
  const size_t free_at_first = device().free_memory();
  std::mt19937 random(1);
  std::map<std::byte*, size_t> live;
  for (int step = 0; step < 5000; ++step) {
    const size_t bytes = 1 + (random() % (size_t{2} << random() % 23));
    const auto block = live.emplace(device().allocate(bytes, kDevice), bytes).first;
    ASSERT_EQ(reinterpret_cast<uintptr_t>(block->first) % 512, 0);
    if (block != live.begin()) ASSERT_LE(std::prev(block)->first + std::prev(block)->second, block->first);
    if (std::next(block) != live.end()) ASSERT_LE(block->first + bytes, std::next(block)->first);
    while (live.size() > (step < 4999 ? 200 : 0)) {
      const auto victim = live.extract(std::next(live.begin(), random() % live.size()));
      device().release(victim.key(), victim.mapped(), kDevice);
    }
  }
  EXPECT_EQ(device().free_memory(), free_at_first);
  EXPECT_THROW(device().allocate(free_at_first + 1, kDevice), Error);
  EXPECT_THROW(device().allocate(SIZE_MAX, kDevice), Error);
}

TEST_F(Resources, EqualBuffersStartAtDifferentOffsetsInAPage) {
  for (const size_t bytes : {size_t{1} << 16, size_t{1} << 23}) {
    std::set<uintptr_t> offsets;
    for (int i = 0; i < 8; ++i) offsets.insert(reinterpret_cast<uintptr_t>(device().allocate(bytes, kDevice)) % 4096);
    EXPECT_EQ(offsets.size(), 8);
  }
}

TEST_F(Resources, PitchedCopiesAndFillsTouchTheirRowsAlone) {
  for (const size_t width : {size_t{12}, size_t{70'004}}) {
    const size_t pitch = width + 4;
    std::vector<uint8_t> source(pitch * 8);
    std::vector<uint8_t> target(pitch * 10, 7);
    std::ranges::generate(source, std::minstd_rand());
    auto* to = reinterpret_cast<std::byte*>(target.data());
    queue->fill({.to = to, .value = 0x0909, .element_bytes = 2, .width = width / 2, .height = 10, .pitch = pitch});
    queue->copy({.to = to,
                 .from = reinterpret_cast<std::byte*>(source.data()),
                 .width = width,
                 .height = 4,
                 .depth = 2,
                 .to_pitch = pitch,
                 .from_pitch = pitch,
                 .to_slice = 5 * pitch,
                 .from_slice = 4 * pitch},
                Completion::kDone);
    for (size_t i = 0; i < target.size(); ++i) {
      const size_t row = i / pitch;
      ASSERT_EQ(target[i], i % pitch >= width ? 7 : row % 5 == 4 ? 9 : source[i - (row / 5 * pitch)]) << i;
    }
  }
}

TEST_F(Resources, APageableSourceIsReadBeforeTheCallReturns) {
  std::promise<void> gate;
  queue->call([&](Status) { gate.get_future().wait(); });
  std::byte source{1};
  std::byte target{0};
  queue->copy({.to = &target, .from = &source, .width = 1}, Completion::kSourceRead);
  source = std::byte{2};
  gate.set_value();
  queue->synchronize();
  EXPECT_EQ(target, std::byte{1});
}

TEST_F(Resources, TheAffinityMaskLimitsTheWorkers) {
  std::async(std::launch::async, [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(cpu::inspect_machine().processors, 1);
  }).get();
}

cpu::CgroupLimits limits_of(const std::string& membership, const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  write_file(root.path() / "membership", membership);
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    write_file(root.path() / name, text);
  }
  return cpu::cgroup_limits(root.path() / "membership", root.path());
}

TEST(Cgroups, TheTightestLimitOfAGroupOrItsAncestorsHolds) {
  const cpu::CgroupLimits second = limits_of("0::/a/b\n", {{"a/cpu.max", "250000 100000\n"},
                                                           {"a/b/cpu.max", "max 100000\n"},
                                                           {"a/b/memory.max", "max\n"},
                                                           {"memory.max", "4096\n"}});
  EXPECT_EQ(second.processors, 3);
  EXPECT_EQ(second.memory_bytes, 4096);

  const cpu::CgroupLimits first = limits_of("4:memory:/m\n3:cpuset:/\n2:cpu,cpuacct:/outside/view\n",
                                            {{"cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                                             {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                                             {"memory/m/memory.limit_in_bytes", "8192\n"}});
  EXPECT_EQ(first.processors, 1);
  EXPECT_EQ(first.memory_bytes, 8192);
  const std::map<std::string, std::string> linked = {{"cpu/a/cpu.cfs_quota_us", "200\n"},
                                                     {"cpu/a/cpu.cfs_period_us", "100\n"}};
  EXPECT_EQ(limits_of("2:cpuacct,cpu:/a\n", linked).processors, 2);
  EXPECT_EQ(limits_of("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}}).processors, UINT32_MAX);
}

}  // namespace
}  // namespace sateen::driver
