#include "runtime/diff/arrays/TextTable.h"

#include "runtime/diff/report/Verdict.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

namespace cuport::diff {
namespace {

constexpr uint64_t kMaxTextBytes = 1 << 30;
constexpr size_t kMaxTitleLines = 100;
/// Also what `print` puts around the rows of a list or an array.
constexpr std::string_view kPadding = " \t\"'[]{}";

using Fields = std::vector<std::string_view>;

/// Digits are ASCII in UTF-16 too, and nothing else matters here.
std::string withoutEncoding(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) return text.erase(0, 3);
  const bool isBigEndian = text.starts_with("\xFE\xFF");
  if (!isBigEndian && !text.starts_with("\xFF\xFE")) return text;
  std::string narrow;
  for (size_t i = 2; i + 1 < text.size(); i += 2)
    narrow += text[isBigEndian ? i : i + 1] == 0 ? text[isBigEndian ? i + 1 : i] : '?';
  return narrow;
}

std::string_view trim(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

bool isBlank(std::string_view line) {
  line = trim(line, " \t,;|[]{}\x1a");
  return line.empty() || line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

struct Number {
  double value = NAN;
  std::optional<int64_t> integer;
  size_t digits = 0; ///< Significant ones.
};

std::optional<Number> parseNumber(std::string_view field) {
  std::string text(field.starts_with('+') ? field.substr(1) : field);
  int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && *end == '\0' && text != "-0")
    return Number{static_cast<double>(integer), integer, text.size()};
  for (char &letter : text) letter = static_cast<char>(std::tolower(letter));
  // The spellings of spreadsheets, R and Microsoft's C library.
  if (text.empty() || text == "na" || text == "#n/a" || text == "#num!" ||
      text.find(".#ind") != std::string::npos || text.find(".#qnan") != std::string::npos)
    return Number{};
  if (text.find(".#inf") != std::string::npos) return Number{text[0] == '-' ? -HUGE_VAL : HUGE_VAL};
  const bool isHexadecimal = text.find('x') != std::string::npos;
  std::ranges::replace(text, ',', '.');
  if (!isHexadecimal && !text.ends_with(')')) std::ranges::replace(text, 'd', 'e');
  char *rest = nullptr;
  const double value = std::strtod(text.c_str(), &rest);
  const std::string_view suffix = std::string_view(text).substr(rest - text.c_str());
  if (rest == text.c_str() || (!suffix.empty() && suffix != "f")) return std::nullopt;
  const std::string_view mantissa = trim(std::string_view(text).substr(0, text.find('e')), "-0.f");
  return Number{value, std::nullopt,
                isHexadecimal ? DBL_DECIMAL_DIG
                              : static_cast<size_t>(std::ranges::count_if(
                                    mantissa, [](char letter) { return letter != '.'; }))};
}

/// A space as the separator stands for any run of blanks.
Fields split(std::string_view line, char separator) {
  Fields fields;
  bool isQuoted = false;
  size_t start = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      isQuoted ^= line[i] == '"';
      if (isQuoted || (line[i] != separator && (separator != ' ' || line[i] != '\t'))) continue;
    }
    const std::string_view field = trim(line.substr(start, i - start), kPadding);
    if (separator != ' ' || !field.empty()) fields.push_back(field);
    start = i + 1;
  }
  if (fields.size() > 1 && fields.back().empty()) fields.pop_back();
  return fields;
}

class TableReader {
public:
  explicit TableReader(const trace::File &file)
      : path(file.path()), text(withoutEncoding(file.readAll())) {
    for (std::string_view rest = text; !rest.empty();) {
      const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      lines.push_back(rest.substr(0, end));
      rest.remove_prefix(std::min(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1), rest.size()));
    }
  }

  Array read(std::optional<Scalar> type) {
    const auto last = std::find_if_not(lines.rbegin(), lines.rend(), isBlank);
    if (last == lines.rend()) throw Error("'" + path + "' holds no numbers");
    chooseSeparator(lines.rend() - last - 1);
    const Fields lastFields = split(*last, separator);
    hasLabels =
        lastFields.size() > 1 && !parseNumber(lastFields[0].substr(0, lastFields[0].find(' ')));
    for (size_t i = 0; i < lines.size(); ++i)
      if (!isBlank(lines[i])) readRow(i);
    if (values.empty()) throw Error("'" + path + "' holds no row of numbers");

    Array array{"text", type.value_or(fittingType())};
    array.shape = isRagged ? std::vector<uint64_t>{values.size()}
                           : std::vector<uint64_t>{values.size() / columns, columns};
    if (titleLines != 0)
      array.notes.push_back("'" + path + "' starts with " +
                            counted(titleLines, "line of text", "lines of text") + ", left out");
    if (hasLabels) array.notes.push_back("the labels in column 1 of '" + path + "' are left out");
    holdInMemory(array, bytesAs(*array.type));
    return array;
  }

private:
  /// Looks at the end of the file, as a title may hold any punctuation.
  void chooseSeparator(size_t last) {
    const std::string_view line = trim(lines[last], " \t");
    for (const char candidate : {';', '|', '\t', ','})
      if (line.find(candidate) != std::string_view::npos) {
        separator = candidate;
        break;
      }
    // Rows that wrap leave the last one short, perhaps with a single value.
    if (separator == ' ' && last > 0 && lines[last - 1].ends_with(',')) separator = ',';
    // `1,5 2,25` has decimal commas.
    if (separator == ',' &&
        std::ranges::all_of(split(line, ' '),
                            [](std::string_view field) {
                              return !field.starts_with(',') && !field.ends_with(',') &&
                                     parseNumber(field);
                            }) &&
        split(line, ' ').size() > 1)
      separator = ' ';
  }

  void readRow(size_t lineIndex) {
    Fields fields = split(lines[lineIndex], separator);
    // Tabs may only align the columns.
    if (separator == '\t' && !hasLabels && !std::ranges::all_of(fields, [](std::string_view field) {
          return parseNumber(field).has_value();
        }))
      fields = split(lines[lineIndex], ' ');
    // pandas heads its index column with nothing, and the others with numbers.
    const bool isHeading = values.empty() && fields.size() > 1 && fields[0].empty() &&
                           fields[1] == "0" && titleLines == 0;
    if (hasLabels && !fields.empty()) fields.erase(fields.begin());
    row.clear();
    for (const std::string_view field : fields) {
      const std::optional<Number> number = parseNumber(field);
      if (!number) break;
      row.push_back(*number);
    }
    if (isHeading || fields.empty() || row.size() < fields.size()) {
      if (values.empty() && ++titleLines <= kMaxTitleLines) return;
      const std::string_view field =
          row.size() < fields.size() ? fields[row.size()] : lines[lineIndex];
      throw Error("'" + path + "', line " + std::to_string(lineIndex + 1) + ": '" +
                  std::string(field.substr(0, 40)) + "' is not a number");
    }
    if (values.empty()) columns = row.size();
    isRagged |= row.size() != columns;
    for (const Number &number : row) add(number);
  }

  void add(const Number &number) {
    values.push_back(number.value);
    if (number.integer) integers.push_back(*number.integer);
    if (!std::isfinite(number.value)) return;
    const auto narrowed = static_cast<float>(number.value);
    needsDouble |= std::isinf(narrowed) || (narrowed == 0 && number.value != 0) ||
                   (number.digits > FLT_DECIMAL_DIG && narrowed != number.value);
  }

  Scalar fittingType() const {
    return integers.size() == values.size() ? Scalar::I64 : needsDouble ? Scalar::F64 : Scalar::F32;
  }

  Bytes bytesAs(Scalar type) const {
    const size_t size = sizeOf(type);
    Bytes bytes(values.size() * size);
    if (!isFloating(type) && integers.size() != values.size())
      throw Error("'" + path + "' holds numbers that are not integers");
    for (size_t i = 0; i < values.size(); ++i) {
      if (isFloating(type))
        storeRounded(type, values[i], &bytes[i * size]);
      else
        std::memcpy(&bytes[i * size], &integers[i], size);
      if (!isFloating(type) && toDouble(type, &bytes[i * size]) != values[i])
        throw Error("'" + path + "' holds " + std::to_string(integers[i]) + ", which is no " +
                    std::string(factsOf(type).name));
    }
    return bytes;
  }

  std::string path;
  std::string text;
  std::vector<std::string_view> lines;
  char separator = ' ';
  bool hasLabels = false;
  size_t titleLines = 0;
  uint64_t columns = 0;
  bool isRagged = false;
  bool needsDouble = false;
  std::vector<Number> row;
  std::vector<double> values;
  std::vector<int64_t> integers; ///< Exact, where doubles are not.
};

} // namespace

Array readTextTable(const trace::File &file, std::optional<Scalar> type) {
  if (file.size() > kMaxTextBytes)
    throw Error("'" + file.path() + "' is over the 1 GB limit for text; save it as .npy or raw");
  return TableReader(file).read(type);
}

} // namespace cuport::diff
