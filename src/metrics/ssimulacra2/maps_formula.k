// The three maps of one plane. Together they are made from the sum and the difference of the two pictures:
// that takes four blurs for five, gives exactly 0 for equal planes, and keeps binary32 from cancelling where
// they are near.

// The response of libjxl's recursive filter, from the centre and the sums of the pairs around it. The first
// pass has its taps divided by the central one, 0.264621105, and the second makes up for that.
FN Real blur_down(Real centre, Real first, Real second, Real third, Real fourth) {
  EXACT Real sum = (0.0355767836f * fourth + 0.136085573f * third) +
                   (0.413177069f * second + 0.804654608f * first) + centre;
  return sum;
}

FN Real blur_along(Real centre, Real first, Real second, Real third, Real fourth) {
  EXACT Real sum = (0.00249124042f * fourth + 0.00952930097f * third) +
                   (0.0289324472f * second + 0.0563453994f * first) + 0.0700243295f * centre;
  return sum;
}

// Less than 2^-24 counts as 0, so that no fourth power is subnormal.
FN Real positive_part(Real value) { return pick(value > 5.96046448e-8f, value, 0.0f); }

FN Real fourth_power(Real value) {
  EXACT Real square = value * value;
  EXACT Real power = square * square;
  return power;
}

FN Real structure_error(Real mean_sum, Real mean_gap, Real mean_square_sum, Real mean_square_gap) {
  EXACT Real shift = mean_gap * mean_gap;
  EXACT Real gap_variance = mean_square_gap - shift;
  EXACT Real variances = 0.5f * ((mean_square_sum - mean_sum * mean_sum) + gap_variance) + 0.0009f;
  EXACT Real error = shift + gap_variance * rounded_quotient(1.0f, variances) * (1.0f - shift);
  return positive_part(error);
}

// Positive where the distorted picture has gained an edge, and negative where it has lost one. Each detail is
// `unit` times a sample's distance from its mean.
FN Real edge_change(Real reference_detail, Real distorted_detail, f32 unit) {
  EXACT Real change =
      rounded_quotient(abs(distorted_detail) - abs(reference_detail), unit + abs(reference_detail));
  return change;
}

FN Real edge_change_of_sums(Real reference, Real distorted, Real mean_sum, Real mean_gap) {
  EXACT Real sum_detail = (reference + distorted) - mean_sum;
  EXACT Real gap_detail = (reference - distorted) - mean_gap;
  EXACT Real change = edge_change(sum_detail + gap_detail, sum_detail - gap_detail, 2.0f);
  return change;
}

// Where no other map has a weight, the pictures themselves are blurred.
FN Real added_edge(Real reference, Real distorted, Real reference_mean, Real distorted_mean) {
  EXACT Real change = edge_change(reference - reference_mean, distorted - distorted_mean, 1.0f);
  return positive_part(change);
}
