// Shared by the host and the self-test's kernel.
#ifndef ACUITY_SELF_TEST_PARAMETERS_H
#define ACUITY_SELF_TEST_PARAMETERS_H

// Two and a half subgroups of 64, in 2 x 2 x 2 groups.
CONST i32 kTestThreads = 160;
CONST i32 kTestItems = 8 * kTestThreads;

// Each work item gives one answer to each question.
CONST i32 kSharedMemoryAnswer = 0;
CONST i32 kNarrowLoadAnswer = 1;
CONST i32 kIntegerAnswer = 2;
CONST i32 kUnfusedAnswer = 3;
CONST i32 kQuotientAnswer = 4;
CONST i32 kRootAnswer = 5;
CONST i32 kAnswers = 6;

// The bits that make a float from 0.5 to 2 of any word.
CONST u32 kTestFloatBase = 0x3f000000u;
CONST u32 kTestFloatMask = 0xffffffu;

struct SelfTestParameters {
  Address words;    // four for each work item
  Address answers;  // u32 [kAnswers][kTestItems]
  Address sum;
};

#endif
