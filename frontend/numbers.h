// The widest integers and the widest floating type, in which the front end computes with constants.
#pragma once

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;
__extension__ typedef __float128 Float128;
