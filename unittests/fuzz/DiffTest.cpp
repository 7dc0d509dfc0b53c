#include "runtime/diff/arrays/CompareArrays.h"
#include "runtime/diff/causes/Rewrites.h"
#include "runtime/diff/command/Options.h"
#include "runtime/diff/comparison/Comparison.h"
#include "runtime/diff/report/Formats.h"
#include "runtime/trace/Format.h"
#include "runtime/trace/Reader.h"
#include "runtime/trace/Writer.h"
#include "unittests/fuzz/Fuzz.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace cuport::diff {
namespace {

using fuzz::Mutator;
using namespace std::string_literals;

class DiffFuzz : public testing::Test {
protected:
  ~DiffFuzz() override {
    for (const int file : files) close(file);
  }

  static void print(const Report &report) {
    EXPECT_FALSE(summaryText(report).empty());
    EXPECT_TRUE(nlohmann::json::accept(jsonText(report)));
    EXPECT_EQ(htmlText(report).find("<script>alert"), std::string::npos);
  }

  /// In memory, since a disk would take most of the time.
  const std::array<int, 2> files = {memfd_create("reference", 0), memfd_create("port", 0)};
  const std::array<std::string, 2> paths = {"/proc/self/fd/" + std::to_string(files[0]),
                                            "/proc/self/fd/" + std::to_string(files[1])};
};

/// The checksums are right, or no damage would get past them.
void append(const std::string &path, trace::RecordKind kind, const std::string &text) {
  trace::RecordHeader header{.kind = kind, .digest = trace::digestOf(trace::bytesOf(text))};
  header.storedBytes = header.plainBytes = text.size();
  header.storedChecksum = header.digest.low;
  header.headerChecksum = header.computeChecksum();
  std::ofstream(path, std::ios::app).write(reinterpret_cast<char *>(&header), sizeof header)
      << text;
}

/// Writes the memory of a launch that follows a linked list, and gives its other records' texts.
std::array<std::string, 2> beginTrace(const std::string &path, uint64_t result) {
  const std::string node = R"([{"size":8,"fields":[{"type":"pointer","to":1}]},{"size":16,"fields":[
      {"name":"p","type":"f32","count":2,"stride":4},{"name":"next","type":"pointer","offset":8,"to":1}]}])";
  const std::string table = R"([{"size":8,"fields":[{"type":"f16","count":2,"stride":4}]}])";
  trace::Writer writer(path, {"test", "device"}, trace::File::Mode::Overwrite);
  const auto buffer = [&](uint64_t address, trace::Origin origin, uint64_t next) {
    trace::Buffer made{address, origin, "", "", true};
    made.before = writer.store(trace::bytesOf(std::array<uint64_t, 4>{1, next}));
    made.after = writer.store(trace::bytesOf(std::array<uint64_t, 4>{result, next, result << 30}));
    return made;
  };
  using enum trace::Origin::Kind;
  const trace::Kernel kernel{"_Z4walkP4Nodei", {{"list", "Node *", node, 8}, {"n", "int", "", 4}}};
  trace::Launch launch{0, nullptr, {{2, 2, 1}}, {{0, 1, 0, 0, 0, 0, 0, 0}, {9, 0, 0, 0}}};
  launch.buffers = {buffer(256, {Argument}, 528), buffer(1024, {Symbol}, 0),
                    buffer(512, {Buffer, 0, 8, 16}, 0)};
  launch.buffers[1].symbol = "table";
  launch.buffers[1].layout = table;
  return {encode(kernel), encode(launch, 0)};
}

TEST_F(DiffFuzz, Traces) {
  const std::vector<std::string> words = {"null",
                                          "[]",
                                          "{}",
                                          "\"\"",
                                          ",",
                                          "f64",
                                          "u8",
                                          "handle",
                                          "\\u0000",
                                          "_Z",
                                          "(",
                                          "<",
                                          "</script><script>alert"};
  fuzz::run<Error>(1000, [&](Mutator &mutator) {
    const size_t record = mutator.below(2), sides = 1 + mutator.below(3);
    for (size_t side = 0; side < 2; ++side) {
      std::array texts = beginTrace(paths[side], 0x3F800000 + side);
      if (sides >> side & 1) texts[record] = Mutator(mutator).damage(texts[record], words);
      append(paths[side], trace::RecordKind::Kernel, texts[0]);
      append(paths[side], trace::RecordKind::Launch, texts[1]);
      append(paths[side], trace::RecordKind::End, "");
    }
    trace::Reader reference(paths[0]), port(paths[1]);
    Report report;
    Comparison(reference, {}, {}, report).compareWith(port, nullptr);
    print(report);
  });
}

std::string npy(const std::string &header) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + std::string(96, '?');
}

TEST_F(DiffFuzz, Arrays) {
  const std::vector<std::string> headers = {
      "{'descr': '<f4', 'fortran_order': False, 'shape': (4, 6), }",
      "{'descr': '>c8', 'fortran_order': True, 'shape': (2, 3, 2), }",
      "{'descr': '|u1', 'fortran_order': False, 'shape': (), }"};
  const std::vector<std::string> tables = {"x,y\r\n1.5,2\r\n3,4e2\r\n",
                                           "\xEF\xBB\xBF\"a\";1,5;2\n\"b\";3;nan\n",
                                           "[[1 2]\n [3 4]]",
                                           ",0,1\n0,0x1p3,1.#INF\n",
                                           "1\t2\n# note\n3\t-4\n",
                                           "\xFF\xFE"
                                           "1\0,\0"
                                           "2\0"s};
  const std::vector<std::string> words = {",",   ";", "\t", "\n", "\r", " ",  "\"",  "-",
                                          "inf", "(", ")",  "'",  "f2", "i8", "True"};
  fuzz::run<Error>(3000, [&](Mutator &mutator) {
    const bool isNpy = mutator.below(2);
    const std::string &whole = mutator.pick(isNpy ? headers : tables);
    const std::string damaged = mutator.damage(whole, words);
    const size_t sides = 1 + mutator.below(3);
    for (size_t side = 0; side < 2; ++side) {
      const std::string &text = sides >> side & 1 ? damaged : whole;
      std::ofstream(paths[side]) << (isNpy ? npy(text) : text);
    }
    Report report;
    compareArrays(paths[0], paths[1], std::nullopt, report);
    print(report);
  });
}

TEST_F(DiffFuzz, CommandLines) {
  const std::vector<std::string> lines = {
      "record -o a.trace --launches 1:20 --kernel k -- ./app -x",
      "run a.trace --tolerance 1e-3 --type out=f32 --no-causes ./app",
      "replay a.trace --kernel k --source p.cl --local 64", "compare --absolute=2 a b"};
  const std::vector<std::string> words = {" ",   "-",   " -- ",    "=", ":",
                                          " -h", " -o", " --json", "  "};
  fuzz::run<Error>(3000, [&](Mutator &mutator) {
    std::string line = mutator.damage(mutator.pick(lines), words);
    std::vector<char *> arguments = {line.data()};
    for (char &letter : line)
      if (letter == ' ') arguments.push_back(&(letter = '\0') + 1);
    const Options options = parseOptions(arguments);
    EXPECT_LE(options.selection.first, options.selection.last);
    EXPECT_TRUE(options.command != Command::Compare || options.files.size() == 2);
  });
}

TEST_F(DiffFuzz, PortSources) {
  const std::string source =
      "#define S(x) sqrt(x) \\\n / 2\nkernel void k(global float *a) {\n"
      "  int i = get_global_id(0); /* one */ a[i] += -exp(a[i]) / (a[1] * 2.f + S(3));\n"
      "  if (i) a[0] = fma(a[i], 'x', 1e-3f / -i); // \"\n}\n";
  const std::vector<std::string> words = {"(",  ")", "{",  "}",  "[", "]",    "/", "/*",
                                          "\"", "#", "\n", "\\", "=", "sin(", "-"};
  fuzz::run(1500, [&](Mutator &mutator) {
    const SourceText text(mutator.damage(source, words));
    const Rewriter rewriter(text, std::vector<std::string>(16, "port.cl:1"));
    EXPECT_GE(rewriter.unfused().size(), text.source().size());
    for (const Operation &operation : rewriter.operations()) {
      EXPECT_GT(rewriter.nudged(operation.sites, true).size(), text.source().size());
      rewriter.swapped(operation, operation.sites);
    }
    return rewriter.reversed().has_value();
  });
}

} // namespace
} // namespace cuport::diff
