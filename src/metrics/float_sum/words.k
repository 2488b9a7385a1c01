// Sums of floats that every processor makes alike. A map is added up in runs of 32 columns by 8 rows: down
// each column, and then along the row of those sums. Each run's sum then goes, without rounding, into one of
// 16 words, which stands for 16 exponents. The order of the runs no longer matters.

CONST i32 kRunColumns = 32;
CONST i32 kRunRows = 8;
CONST i32 kRunParts = 4;  // a row is summed in this many parts, whose columns take turns
CONST i32 kSumWords = 16;

// Of a positive normal number. A share is below 2^39, and the largest picture has 2^20 runs.
FN i32 word_of(u32 bits) { return i32(bits >> 27); }
FN u64 share_of(u32 bits) { return u64((bits & 0x7fffffu) | 0x800000u) << (bits >> 23 & 15u); }

CONST i32 kGroupRuns = 8;
CONST i32 kRunValues = kGroupRuns * (kRunColumns + 1);  // one spare in each run, against bank conflicts
