#include "api/opencl/build_cache.h"

#include "image/encoding.h"
#include "support/cache_eviction.h"
#include "support/cache_folder.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"

namespace sateen::opencl {
namespace {

namespace fs = std::filesystem;

std::string state_of(const fs::path& path) {
  std::error_code absent;
  const fs::file_type type = fs::status(path, absent).type();
  return type == fs::file_type::regular ? hash_hex(read_file(path)) : std::to_string(static_cast<int>(type));
}

}  // namespace

CachedBuild::CachedBuild(const BuildRequest& request, std::string_view name) : cache_(cache_folder()) {
  if (!cache_) return;
  std::string text;
  for (const char* part : {kCompilerProgram, "lib/sateen/opencl_c.bc", "lib/sateen/nvidia.bc"}) {
    const fs::path path = installation_root() / part;
    std::error_code absent;
    image::put(text, fs::file_size(path, absent), fs::last_write_time(path, absent).time_since_epoch().count());
  }
  image::put(text, request.kind, request.needs_ptx, request.source.has_value(), request.headers.size());
  for (const std::string& part : {std::string(name), request.options, request.source.value_or("")})
    image::put_counted(text, part);
  for (const auto& [header, contents] : request.headers)
    image::put_counted(text, header), image::put_counted(text, contents);
  for (const auto& object : request.objects) image::put_counted(text, object->bytes);
  key_ = hash_hex(text);
  file_ = *cache_ / "programs" / key_;
}

std::optional<BuildResult> CachedBuild::find() const try {
  if (!cache_) return std::nullopt;
  const std::string entry = read_file(file_);
  image::Reader reader(entry);
  if (const std::string_view checksum = reader.counted(); checksum != hash_hex(key_ + hash_hex(reader.rest())))
    return std::nullopt;
  const std::string_view binary = reader.counted(), log = reader.counted();
  while (!reader.done())
    if (const fs::path path = reader.counted(); state_of(path) != reader.counted()) return std::nullopt;
  note_cache_hit(file_);
  return BuildResult{std::make_shared<Binary>(std::string(binary)), std::string(log)};
} catch (const UserError&) {
  return std::nullopt;
}

void CachedBuild::store(const BuildResult& result, std::span<const std::string> paths) const try {
  if (!cache_) return;
  std::string contents, entry;
  image::put_counted(contents, result.binary->bytes), image::put_counted(contents, result.log);
  for (const std::string& path : paths) {
    image::put_counted(contents, path), image::put_counted(contents, state_of(path));
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) continue;
    // The compiler may have read what was there before.
    if (const auto written = fs::last_write_time(path);
        started_ < written && written <= decltype(started_)::clock::now())
      return;
  }
  image::put_counted(entry, hash_hex(key_ + hash_hex(contents)));
  fs::create_directories(file_.parent_path());
  publish_file(file_, entry + contents);
  note_cache_entry(*cache_, file_);
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a cache that cannot be written costs only time.
}

}  // namespace sateen::opencl
