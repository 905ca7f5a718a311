// What minicc lacks is refused by name, wherever it is mentioned, so that a configure script's probe fails.
int supported;
_Decimal32 price;                           // error: '_Decimal32' is not supported
int decimal_size = sizeof(_Decimal64);      // error: '_Decimal64' is not supported
typedef _Decimal128 Money;                  // error: '_Decimal128' is not supported
double decimal_constant = 1.0dd;            // error: _Decimal constants
int half_size = sizeof(_Float16);           // error: '_Float16' is not supported
int long_size = sizeof(_BitInt(129));       // error: 128
int mode __attribute__((mode(HF)));         // error: the mode 'HF' is not supported
void foreign(void) __attribute__((ms_abi)); // error: 'ms_abi' is not supported
int typo __attribute__((alinged(8)));       // warning: did you mean 'aligned'?
#pragma scalar_storage_order big-endian     // error: is not supported
long uses(long n) {
    __atomic_fetch_max(&n, 1, 0); // error: '__atomic_fetch_max' is not supported
    int inner(void) { return 1; } // error: nested functions
    return n;
}
