// The chroma filters of a 4:2:0 picture that keeps its size: those of make_taps(), written out in lane types.
// Step j makes the luma rows 2j - 1 and 2j, which lie between the chroma rows j - 1 and j, and which end the
// result's chroma row j - 1 and begin its row j. The first step and the last are at an edge.
// A product with a power of two is exact, so rough_multiply_add() serves for it.

// The two luma columns of a chroma sample.
struct Columns {
  Real left;
  Real right;
};

// Four rows are weighed 1, 3, 3 and 1 eighths, the even ones in one sum and the odd ones in another.
struct RowSums {
  Columns even;
  Columns odd;
};

FN Columns columns_of(Real left, Real right) {
  Columns made;
  made.left = left;
  made.right = right;
  return made;
}

FN Columns scaled(Columns values, f32 weight) {
  EXACT Real left = values.left * weight;
  EXACT Real right = values.right * weight;
  return columns_of(left, right);
}

FN Columns add_weighted(bool fuses, Columns values, f32 weight, Columns sums) {
  return columns_of(multiply_add(fuses, weight, values.left, sums.left),
                    multiply_add(fuses, weight, values.right, sums.right));
}

FN Columns add_shifted(Columns values, f32 power_of_two, Columns sums) {
  return columns_of(rough_multiply_add(power_of_two, values.left, sums.left),
                    rough_multiply_add(power_of_two, values.right, sums.right));
}

FN Real recode(bool fuses, Real value, Recoding recoding) {
  return multiply_add(fuses, recoding.scale, value, recoding.offset);
}

// From a chroma sample and the next, or at the right edge itself again.
FN Columns widened(Real own, Real next) {
  EXACT Real between = (own + next) * 0.5f;
  return columns_of(own, between);
}

// At an edge the two rows are the same one, which halves give back exactly.
FN Columns upper_chroma(bool fuses, Columns above, Columns below, bool at_edge) {
  return add_weighted(fuses, above, at_edge ? 0.5f : 0.75f, scaled(below, at_edge ? 0.5f : 0.25f));
}

FN Columns lower_chroma(Columns above, Columns below, bool at_edge) {
  return add_shifted(above, at_edge ? 0.5f : 0.25f, scaled(below, at_edge ? 0.5f : 0.75f));
}

// Returns the row that the step ends. At an edge the inner row takes the outer's weight.
FN Columns end_row(bool fuses, INOUT(RowSums) sums, Columns upper, Columns lower, bool at_edge) {
  f32 inner = at_edge ? 0.5f : 0.375f;
  f32 outer = at_edge ? 0.0f : 0.125f;
  Columns even = add_weighted(fuses, upper, inner, sums.even);
  Columns odd = add_shifted(lower, outer, sums.odd);
  sums.even = scaled(upper, outer);
  sums.odd = scaled(lower, inner);
  EXACT Real left = even.left + odd.left;
  EXACT Real right = even.right + odd.right;
  return columns_of(left, right);
}

// Three columns are weighed 1, 2 and 1 quarters. At the left edge `neighbour` is 0, and `inner` is 3
// quarters. These two give codes that are yet to be rounded.
FN Real chroma_code(bool fuses, Real neighbour, Columns own, Real inner) {
  EXACT Real outer = neighbour + own.right;
  EXACT Real middle = own.left * inner;
  return multiply_add(fuses, 57344.0f, rough_multiply_add(0.25f, outer, middle), 32768.0f);
}

FN Real intensity_code(bool fuses, Real intensity) {
  return multiply_add(fuses, 56064.0f, intensity, 4096.0f);
}
