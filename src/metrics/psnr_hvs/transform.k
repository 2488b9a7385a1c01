// Daala's reversible integer DCT of 8 points. Its roundings are part of the metric: an exact DCT would move
// scores by up to 0.6 dB. Two passes over 12-bit samples stay within 32 bits.

struct Line {
  Int at[8];
};

struct Pair {
  Int first;
  Int second;
};

// Rounds towards zero.
FN Int halve(Int value) { return (value - (value >> 31)) >> 1; }

// value * factor / 2^15 to the nearest, ties up. A negative factor subtracts the same rounded amount.
FN Int lift(Int target, Int value, i32 factor) {
  Int amount = (value * (factor < 0 ? -factor : factor) + 16384) >> 15;
  return factor < 0 ? target - amount : target + amount;
}

// A rotation as three shears.
FN Pair rotate(Int first, Int second, i32 factor1, i32 factor2, i32 factor3) {
  Pair turned;
  turned.first = lift(first, second, factor1);
  turned.second = lift(second, turned.first, factor2);
  turned.first = lift(turned.first, turned.second, factor3);
  return turned;
}

FN Line transform(Line x) {
  Int difference0 = x.at[0] - x.at[7];
  Int sum0 = x.at[0] - halve(difference0);
  Int sum1 = x.at[1] + x.at[6];
  Int difference1 = x.at[6] - halve(sum1);
  Int difference2 = x.at[2] - x.at[5];
  Int sum2 = x.at[2] - halve(difference2);
  Int sum3 = x.at[3] + x.at[4];
  Int difference3 = halve(sum3) - x.at[4];

  Int even0 = sum0 + halve(sum3);
  Int even2 = halve(sum1) - sum2;
  Pair terms04 = rotate(even0, even2 - sum1, -13573, 23170, -13573);
  Pair terms62 = rotate(even0 - sum3, even2, -21895, 30274, -21895);

  Pair middle = rotate(difference2, difference1, 19195, 23170, -29956);
  Int odd3 = halve(middle.second) - difference3;
  Int odd1 = halve(difference0) - middle.first;
  Pair terms71 = rotate(odd3, difference0 - odd1, 3227, -6393, 3227);
  Pair terms53 = rotate(middle.second - odd3, odd1, 9940, -18205, 9940);

  Line terms;
  terms.at[0] = terms04.first;
  terms.at[1] = terms71.second;
  terms.at[2] = terms62.second;
  terms.at[3] = terms53.second;
  terms.at[4] = terms04.second;
  terms.at[5] = terms53.first;
  terms.at[6] = terms62.first;
  terms.at[7] = terms71.first;
  return terms;
}
