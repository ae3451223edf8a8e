#include "image/spirv_abi.h"

#include "image/encoding.h"

namespace sateen::spirv_abi {
namespace {

template <class T>
void put_list(std::string& out, const std::vector<T>& list) {
  image::put(out, list.size());
  for (const T& item : list) image::put(out, item);
}

template <class T>
std::vector<T> take_list(image::Reader& reader) {
  std::vector<T> list(reader.number<size_t>());
  for (T& item : list) item = reader.number<T>();
  return list;
}

}  // namespace

std::string KernelCode::serialize() const {
  std::string out;
  image::put(out, is_flat, uses_sub_groups, numbers_blocks, may_fault, shared_bytes, shared_alignment, scratch_bytes,
             parked_bytes);
  put_list(out, words);
  for (const std::string* text : {&constants, &spirv, &report}) image::put_counted(out, *text);
  return out;
}

KernelCode KernelCode::parse(std::string_view bytes) {
  image::Reader reader(bytes);
  KernelCode code;
  for (bool* flag : {&code.is_flat, &code.uses_sub_groups, &code.numbers_blocks, &code.may_fault})
    *flag = reader.number<bool>();
  code.shared_bytes = reader.number<uint32_t>();
  code.shared_alignment = reader.number<uint32_t>();
  code.scratch_bytes = reader.number<uint64_t>();
  code.parked_bytes = reader.number<uint64_t>();
  code.words = take_list<uint16_t>(reader);
  for (std::string* text : {&code.constants, &code.spirv, &code.report}) *text = reader.counted();
  return code;
}

std::string Variables::serialize() const {
  std::string out;
  image::put(out, bytes, alignment);
  put_list(out, offsets);
  put_list(out, pointers);
  image::put(out, pieces.size());
  for (const Piece& piece : pieces) {
    image::put(out, piece.offset);
    image::put_counted(out, piece.bytes);
  }
  return out;
}

Variables Variables::parse(std::string_view bytes) {
  image::Reader reader(bytes);
  Variables variables{.bytes = reader.number<uint64_t>(),
                      .alignment = reader.number<uint64_t>(),
                      .offsets = take_list<uint64_t>(reader),
                      .pointers = take_list<Pointer>(reader)};
  variables.pieces.resize(reader.number<size_t>());
  for (Piece& piece : variables.pieces) piece = {reader.number<uint64_t>(), std::string(reader.counted())};
  return variables;
}

}  // namespace sateen::spirv_abi
