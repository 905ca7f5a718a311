// Lua: runs the script named on the command line, with the standard libraries.

#include "fixed_heap.h"
#include "lauxlib.h"
#include "lualib.h"

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    if (luaL_dofile(state, argv[1])) give_up(lua_tostring(state, -1));
    lua_close(state);
    return 0;
}
