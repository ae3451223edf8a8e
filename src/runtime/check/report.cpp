#include "runtime/check/report.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/error.h"

namespace sateen::check {
namespace {

using Json = nlohmann::json;

constexpr std::array kFaultNames = {"out-of-bounds",      "use-after-free", "invalid-free", "misaligned-access",
                                    "uninitialized-read", "shared-race",    "global-race",  "divergent-barrier",
                                    "wrong-warp-mask",    "deadlock",       "host-access",  "leak"};

struct Reports {
  struct Tally {
    size_t number;
    uint64_t count = 1;
  };

  /// The file is opened for each record, since the program may close descriptors that it does not know.
  bool write(Json record) const {
    record["process"] = getpid();
    const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    const bool is_written = std::cmp_equal(::write(descriptor, line.data(), line.size()), line.size());
    close(descriptor);
    return is_written;
  }
  void write(const Tally& tally) const { write({{"number", tally.number}, {"count", tally.count}}); }

  std::string file;
  SpinLock lock;
  std::map<Key, Tally> tallies;
};

Json frames_of(const probes::Frame* frame) {
  Json frames = Json::array();
  for (; frame != nullptr; frame = frame->caller) {
    frames.push_back({{"file", frame->file},
                      {"line", frame->line},
                      {"function", frame->function},
                      {"library", frame->is_library != 0}});
  }
  return frames;
}

/// Objects and offsets, which `sateen check` turns into lines.
Json frames_of(const Backtrace& backtrace) {
  if (const char* told = told_frames(backtrace)) return Json::parse(told);
  Json frames = Json::array();
  for (void* address : backtrace) {
    Dl_info info{};
    link_map* object = nullptr;
    if (dladdr1(address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) continue;
    std::error_code ignored;
    const auto path =
        std::filesystem::canonical(object->l_name[0] != '\0' ? object->l_name : "/proc/self/exe", ignored);
    // The address is that after a call.
    frames.push_back(
        {{"object", path.string()}, {"offset", reinterpret_cast<uintptr_t>(address) - object->l_addr - 1}});
  }
  return frames;
}

Json position_of(uint32_t index, const cpu_abi::Triple& size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

Json json_of(const Party& party) {
  Json json = {{"action", party.action}};
  if (party.work != nullptr) json["stream"] = party.work->stream;
  if (party.work == nullptr || party.work->kind != Work::Kind::kLaunch) {
    json["frames"] = frames_of(party.work != nullptr ? party.work->submitted_at : party.host);
    return json;
  }
  json["kernel"] = *party.work->kernel;
  json["block"] = position_of(party.block, party.work->grid);
  json["thread"] = position_of(party.thread, party.work->block);
  json["frames"] = frames_of(party.site != nullptr ? party.site->frame : nullptr);
  json["launched"] = frames_of(party.work->submitted_at);
  return json;
}

Json json_of(const Memory& memory) {
  Json json = {{"description", memory.description}};
  for (const auto& [name, origin] : {std::pair{"allocated", &memory.allocated}, {"freed", &memory.freed}}) {
    if (origin->site != nullptr) json[name] = frames_of(origin->site->frame);
    if (!origin->host.empty()) json[name] = frames_of(origin->host);
  }
  if (memory.declared != nullptr) json["declared"] = frames_of(memory.declared);
  return json;
}

}  // namespace

bool is_repeat(const Key& key) {
  auto& reports = immortal<Reports>();
  const std::scoped_lock lock(reports.lock);
  const auto found = reports.tallies.find(key);
  if (found == reports.tallies.end()) return false;
  // So that a crash loses at most half of the count.
  if (std::has_single_bit(++found->second.count)) reports.write(found->second);
  return true;
}

void report(const Finding& finding, const Key& key) {
  Json record = {{"kind", kFaultNames[static_cast<size_t>(finding.fault)]},
                 {"message", finding.message},
                 {"accesses", Json::array()}};
  for (const Party& party : finding.parties) record["accesses"].push_back(json_of(party));
  if (finding.memory) record["memory"] = json_of(*finding.memory);

  auto& reports = immortal<Reports>();
  const std::scoped_lock lock(reports.lock);
  const auto [entry, is_new] = reports.tallies.try_emplace(key, reports.tallies.size());
  record["number"] = entry->second.number;
  if (is_new)
    reports.write(record);
  else
    ++entry->second.count;
}

void begin_reports(const char* file) {
  auto& reports = immortal<Reports>();
  reports.file = file;
  if (!reports.write({{"started", true}}))
    throw UserError("the checker cannot write to {}: {}", file, std::strerror(errno));
}

void note_unchecked(const std::string& reason) { immortal<Reports>().write({{"failure", reason}}); }

void end_reports() {
  auto& reports = immortal<Reports>();
  const std::scoped_lock lock(reports.lock);
  for (const auto& [key, tally] : reports.tallies) reports.write(tally);
  reports.write({{"launches", timeline->launches()}});
}

void stop_program() {
  end_reports();
  immortal<Reports>().write({{"stopped", true}});
  if (ftrylockfile(stdout) == 0) fflush_unlocked(stdout);
  _exit(EXIT_FAILURE);
}

void give_up(const std::string& reason) {
  immortal<Reports>().write({{"failure", reason}});
  stop_program();
}

}  // namespace sateen::check
