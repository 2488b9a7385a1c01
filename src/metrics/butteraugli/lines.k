// A band's error along 16 lines through a pixel. The includer defines Window, a pixel of the band's line
// terms, and term_at(window, rows, columns), which is 0 outside the picture.

// A term and the one opposite. A line with `turn` set has its rows and columns exchanged.
FN Real pair(IN(Window) window, bool turn, i32 across, i32 along) {
  i32 rows = turn ? along : across;
  i32 columns = turn ? across : along;
  EXACT Real sum = term_at(window, rows, columns) + term_at(window, -rows, -columns);
  return sum;
}

FN Real squared(Real value) {
  EXACT Real square = value * value;
  return square;
}

// The three lines that lean to one side of an axis.
FN Real sparse_fan(IN(Window) window, Real centre, bool turn, i32 side) {
  EXACT Real inner = centre + pair(window, turn, side, 2);
  EXACT Real sum = squared(inner + pair(window, turn, side, 4)) +
                   squared(inner + pair(window, turn, 2 * side, 3)) +
                   squared(inner + pair(window, turn, 2 * side, 4));
  return sum;
}

// An axis, its two fans, and one diagonal.
FN Real sparse_half(IN(Window) window, Real centre, bool turn) {
  i32 side = turn ? -1 : 1;
  EXACT Real sum = (squared(centre + pair(window, turn, 0, 2) + pair(window, turn, 0, 4)) +
                    squared(centre + pair(window, false, 2, 2 * side) + pair(window, false, 3, 3 * side))) +
                   (sparse_fan(window, centre, turn, 1) + sparse_fan(window, centre, turn, -1));
  return sum;
}

// Two lines, of which the nearer to the axis counts twice.
FN Real dense_fan(IN(Window) window, Real on_axis, Real on_diagonal, bool turn, i32 side) {
  Real second = pair(window, turn, side, 2);
  EXACT Real shallow =
      squared((on_axis + second) + (pair(window, turn, side, 3) + pair(window, turn, side, 4)));
  EXACT Real sum = (shallow + shallow) + squared(on_diagonal + second + pair(window, turn, 2 * side, 3));
  return sum;
}

// `falling` and `rising` are the centre with its neighbours on each diagonal.
FN Real dense_half(IN(Window) window, Real centre, Real falling, Real rising, bool turn) {
  i32 side = turn ? -1 : 1;
  EXACT Real on_axis = centre + pair(window, turn, 0, 1);
  EXACT Real axis =
      (on_axis + pair(window, turn, 0, 2)) + (pair(window, turn, 0, 3) + pair(window, turn, 0, 4));
  EXACT Real diagonal =
      (turn ? rising : falling) + pair(window, false, 2, 2 * side) + pair(window, false, 3, 3 * side);
  EXACT Real sum = (squared(axis) + squared(diagonal)) + (dense_fan(window, on_axis, falling, turn, 1) +
                                                          dense_fan(window, on_axis, rising, turn, -1));
  return sum;
}

FN Real with_line_error(Real ac, i32 band, IN(Window) window) {
  Real centre = term_at(window, 0, 0);
  if (band < kFirstDenseBand) {
    EXACT Real sparse = ac + (sparse_half(window, centre, false) + sparse_half(window, centre, true));
    return sparse;
  }
  EXACT Real falling = centre + pair(window, false, 1, 1);
  EXACT Real rising = centre + pair(window, false, 1, -1);
  EXACT Real dense = ac + (dense_half(window, centre, falling, rising, false) +
                           dense_half(window, centre, falling, rising, true));
  return dense;
}
