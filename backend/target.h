// The processor that the code is for. The column `needs` of the instruction table says which feature each row takes.
#pragma once

// What a processor may have beyond the first x86-64. Each is a bit, so that a target can name a set.
typedef enum __attribute__((packed)) { CPU_SSE3 = 1 << 0 } CpuFeature;

// A zeroed one is the first x86-64.
typedef struct {
    CpuFeature features;
} Target;
