// Host code evaluates arguments in the order that GCC does.
// RUN: g++ -x c++ %s -o %t.gcc && %t.gcc > %t.expected
// RUN: cuport-cc %s -o %t && %t | diff - %t.expected
// RUN: cuport-cc -O2 -g %s -o %t && %t | diff - %t.expected

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

int counter;
int next() { return ++counter; }

struct Pair {
  Pair(int a, double b) : a(a), b(b) {}
  virtual ~Pair() { printf("end %d\n", a); }
  virtual Pair &show(int c, const int &d) {
    printf("%d %g %d %d\n", a, b, c, d);
    return *this;
  }
  void showNext() { show(next(), next()); }
  int a;
  double b;
};

struct Derived : Pair {
  Derived() : Pair(0, 0) {}
  Pair &show(int c, const int &d) override { return Pair::show(d + next(), c + next()); }
};

struct Plain {
  float x, y;
};
Plain makePlain(float x, float y) { return {x, y}; }
Pair makePair() { return Pair(next(), next()); }
void label(const std::string &text, int number, Plain plain = {}) {
  printf("%s %d %g\n", text.c_str(), number, plain.x);
}

namespace nested {
template <class T> void generic() {
  printf("%d %d\n", next(), next());
  printf("%g %d\n", double(T(next())), next());
}
} // namespace nested

int main() {
  const Plain plain = makePlain(next(), next());
  printf("%g %g %d %d\n", plain.x, plain.y, counter, next());
  Pair direct(next(), next());
  Pair braced{next(), double(next())};
  direct.show(next(), next()).show(next(), next());
  braced.showNext();
  makePair().show(next(), next());
  Derived derived;
  static_cast<Pair &>(derived).show(next(), next());
  label(std::to_string(next()), next());
  std::vector<std::pair<int, int>> pairs;
  pairs.emplace_back(next(), next());
  [&] { printf("%d %d %d\n", pairs[0].first, next(), next()); }();
  if (counter > 0 ? makePlain(next(), next()).x > 0 : false) nested::generic<float>();
  nested::generic<int>();
}
