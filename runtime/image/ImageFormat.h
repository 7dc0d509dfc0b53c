// The stored form of a kernel image, shared by its writer and reader.
//
// An image is a Header and then sections: the outline, and the variants of each kernel in turn. A
// section is a length and a zstd frame that holds a record. A record is a run of fields, each a
// tag, a length and that many bytes; a list repeats its tag. Integers are LEB128.
//
// A reader skips unknown tags and keeps the default of a missing one, so a new field needs only a
// new tag. Never reuse a tag. Raise kVersion when an older runtime must not ignore what is new.
#pragma once

#include "runtime/image/KernelImage.h"

#include <concepts>

namespace cuport::image::format {

constexpr uint32_t kMagic = 0x54505543; // "CUPT"
constexpr uint32_t kVersion = 2;
constexpr uint64_t kMaxSectionBytes = uint64_t{1} << 32;

struct Header {
  uint64_t bytes = 0;
  uint32_t magic = kMagic;
  uint32_t version = kVersion;
};

/// Matches `Record` and `const Record`, so that one list of fields serves both directions.
template <class T, class Record>
concept Is = std::same_as<const T, const Record>;

void visitFields(Is<Symbol::Relocation> auto &relocation, auto &&field) {
  field(1, relocation.offset);
  field(2, relocation.target);
  field(3, relocation.addend);
}

void visitFields(Is<Symbol> auto &symbol, auto &&field) {
  field(1, symbol.name);
  field(2, symbol.size);
  field(3, symbol.alignment);
  field(4, symbol.initialBytes);
  field(5, symbol.relocations);
  field(6, symbol.layout);
  field(7, symbol.isManaged);
}

void visitFields(Is<Parameter> auto &parameter, auto &&field) {
  field(1, parameter.name);
  field(2, parameter.cudaType);
  field(3, parameter.size);
  field(4, parameter.alignment);
  field(5, parameter.isPointer);
  field(6, parameter.mayBeWritten);
  field(7, parameter.layout);
}

void visitFields(Is<HiddenParameter> auto &parameter, auto &&field) {
  field(1, parameter.kind);
  field(2, parameter.index);
  field(3, parameter.name);
}

void visitFields(Is<BlockShapes> auto &shapes, auto &&field) {
  field(1, shapes.minX);
  field(2, shapes.maxX);
  field(3, shapes.multipleOfX);
  field(4, shapes.maxY);
  field(5, shapes.maxZ);
}

void visitFields(Is<Bound::Factor> auto &factor, auto &&field) {
  field(1, factor.kind);
  field(2, factor.index);
  field(3, factor.offset);
  field(4, factor.size);
}

void visitFields(Is<Bound> auto &bound, auto &&field) {
  field(1, bound.factors);
  field(2, bound.least);
  field(3, bound.most);
}

void visitFields(Is<Variant> auto &variant, auto &&field) {
  field(1, variant.form);
  field(2, variant.label);
  field(3, variant.entryName);
  field(4, variant.source);
  field(5, variant.spirv);
  field(6, variant.hiddenParameters);
  field(7, variant.features);
  field(8, variant.blockShapes);
  field(9, variant.needsSeparateAllocations);
  field(10, variant.pointerAlignment);
  field(11, variant.allocationLimit);
  field(12, variant.usesFixedBlockShape);
  field(13, variant.workerScratchBytes);
  field(14, variant.isResumable);
  field(15, variant.maxGridX);
  field(16, variant.bounds); // Since version 2.
  field(30, variant.tuning.isOptional);
  field(31, variant.tuning.swapsAxes);
  field(32, variant.tuning.blocksX);
  field(33, variant.tuning.blocksY);
  field(34, variant.tuning.allowsRegrouping);
  field(35, variant.tuning.ignoredAxes);
  field(36, variant.tuning.staticSharedBytes);
  field(37, variant.tuning.smallParameters);
  field(38, variant.tuning.minItemsPerProcessor);
  field(39, variant.tuning.maxItemsPerProcessor);
  field(40, variant.tuning.maxBlockThreads);
  field(41, variant.tuning.divisorParameters);
  field(42, variant.tuning.alignableParameters);
}

/// The variants have a section of their own.
void visitFields(Is<Kernel> auto &kernel, auto &&field) {
  field(1, kernel.name);
  field(2, kernel.sourceName);
  field(3, kernel.file);
  field(4, kernel.line);
  field(5, kernel.parameters);
  field(6, kernel.staticSharedBytes);
  field(7, kernel.maxThreadsPerBlock);
  field(8, kernel.usesGridSync);
}

void visitFields(Is<std::vector<Variant>> auto &variants, auto &&field) { field(1, variants); }

void visitFields(Is<KernelImage> auto &image, auto &&field) {
  field(1, image.symbols);
  field(2, image.kernels);
  field(3, image.flushDenormals);
}

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept ByteString = std::same_as<T, std::string> || std::same_as<T, std::vector<uint8_t>>;

} // namespace cuport::image::format
