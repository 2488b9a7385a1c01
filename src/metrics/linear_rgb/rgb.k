// A pixel in a shared formula.

struct Rgb {
  Real r;
  Real g;
  Real b;
};
