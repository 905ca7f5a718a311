// flags: -Wvla -Wno-unused
// An array warns if its length is not a constant.
enum { LENGTH = 4 };
void parameter(int n, int cells[n]); // warning: variable length

void locals(int n) {
    int variable[n];       // warning: variable length
    int (*pointer)[n + 1]; // warning: variable length
}

#pragma GCC diagnostic error "-Wvla"
void silent(int n) {
    int fixed[LENGTH * sizeof n], counted[] = {1, 2}, chosen[1 ? 2 : 3], cast[(int)2.0];
}
