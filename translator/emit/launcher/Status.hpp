#include <cstdio>
#include <map>

namespace cuport_launcher {

/// The buffer in which kernels leave their printf calls and their failure.
class Status {
public:
  explicit Status(const Program &program)
      : buffer(program.context, CL_MEM_READ_WRITE, sizeof(Header) + kCapacity),
        queue(program.queue) {
    clear();
  }

  /// Kernels name a string literal by its address.
  void addLiterals(cl_ulong address, const std::string &text) { literals[address] = text; }

  /// Waits for the kernel, prints what it printed, and throws if it failed.
  void report(const char *kernel) {
    Header header;
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof header, &header);
    std::string records(std::min(header.used, header.capacity), '\0');
    if (!records.empty())
      queue.enqueueReadBuffer(buffer, CL_TRUE, sizeof header, records.size(), &records[0]);
    if (header.used || header.error) clear();
    for (std::size_t at = 0; at + sizeof(Record) <= records.size();) {
      const Record record = read<Record>(records, at);
      if (record.bytes < sizeof record || record.bytes > records.size() - at) break;
      const std::string text = format(records.substr(at, record.bytes));
      std::fwrite(text.data(), 1, text.size(), record.isError ? stderr : stdout);
      at += record.bytes;
    }
    if (header.error)
      throw std::runtime_error(std::string(kernel) + " failed with CUDA error " +
                               std::to_string(header.error));
  }

  cl::Buffer buffer;

private:
  /// As with CUDA, output that does not fit is lost.
  enum : cl_uint { kCapacity = 1 << 20 };
  struct Header {
    cl_uint error, used, capacity, reserved;
  };
  /// 64-bit arguments follow, and then copies of the strings that are not literals.
  struct Record {
    cl_uint bytes;
    cl_ushort argumentCount, isError;
    cl_ulong format;
  };

  void clear() {
    const Header empty = {0, 0, kCapacity, 0};
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof empty, &empty);
  }

  template <class T> static T read(const std::string &bytes, std::size_t at) {
    T value = {};
    if (at < bytes.size()) bytes.copy(reinterpret_cast<char *>(&value), sizeof value, at);
    return value;
  }

  const char *stringAt(const std::string &record, cl_ulong where) const {
    if (where == 0) return "(null)";
    if (where < record.size()) return record.c_str() + where;
    auto literal = literals.upper_bound(where);
    if (literal == literals.begin()) throw std::runtime_error("printf of an unknown string");
    --literal;
    return literal->second.c_str() +
           std::min<cl_ulong>(where - literal->first, literal->second.size());
  }

  template <class T> static std::string convert(const std::string &conversion, T value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
    std::string text(std::max(length, 0) + 1, '\0');
    text.resize(std::max(std::snprintf(&text[0], text.size(), conversion.c_str(), value), 0));
    return text;
  }

  std::string format(const std::string &record) const {
    std::size_t next = sizeof(Record);
    const auto argument = [&] { return read<cl_ulong>(record, (next += 8) - 8); };
    std::string text;
    for (const char *at = stringAt(record, read<Record>(record, 0).format); *at; ++at) {
      if (*at != '%') {
        text += *at;
        continue;
      }
      std::string start = "%";
      for (++at; *at && std::strchr("-+ #0123456789.*", *at); ++at)
        start += *at == '*' ? std::to_string(int(argument())) : std::string(1, *at);
      // A negative precision means none.
      start = start.substr(0, start.find(".-"));
      const std::string size(at, std::strspn(at, "hlLjzt"));
      const char kind = *(at += size.size());
      if (!kind) break;
      if (std::strchr("diouxX", kind) && !size.empty() && size[0] != 'h')
        text += convert(start + "ll" + kind, static_cast<long long>(argument()));
      else if (std::strchr("diouxXc", kind))
        text += convert(start + size + kind, static_cast<int>(argument()));
      else if (std::strchr("aAeEfFgG", kind))
        text += convert(start + kind, read<double>(record, (next += 8) - 8));
      else if (kind == 's')
        text += convert(start + kind, stringAt(record, argument()));
      else if (kind == 'p')
        text += convert(start + kind, reinterpret_cast<void *>(argument()));
      else
        text += kind == '%' ? "%" : start + size + kind;
    }
    return text;
  }

  cl::CommandQueue queue;
  std::map<cl_ulong, std::string> literals;
};

} // namespace cuport_launcher
