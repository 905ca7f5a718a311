-- Indexes a change log, plans routes, schedules coroutines, and saves and reloads its data as Lua text.

local file = assert(io.open("../../build/corpus/tz/NEWS"))
local text = file:read("*a")
file:close()

local function sorted_keys(map, before)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys, before)
  return keys
end

local counts, releases = {}, {}
for word in text:gmatch("%a[%w']+") do
  word = word:lower()
  counts[word] = (counts[word] or 0) + 1
end
local words = sorted_keys(counts, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
print(#words, table.concat(words, " ", 1, 8))
for name, year, month, rest in text:gmatch("\nRelease (%w+) %- (%d+)%-(%d+)([^\n]*)") do
  table.insert(releases, {name = name, year = tonumber(year), month = month + 0, late = rest:find(" 2%d:") ~= nil})
end
local plain, thanks = text:gsub("%b()", function(aside) return aside:sub(2, 7) == "Thanks" and "" or nil end)
print(#releases, #plain, thanks, select(2, plain:gsub("%s+", " ")))

local function save(value, out)
  if type(value) ~= "table" then
    out[#out + 1] = type(value) == "string" and ("%q"):format(value) or tostring(value)
    return out
  end
  out[#out + 1] = "{"
  for _, key in ipairs(sorted_keys(value)) do
    out[#out + 1] = type(key) == "string" and key .. " = " or string.format("[%d] = ", key)
    save(value[key], out)
    out[#out + 1] = ",\n"
  end
  out[#out + 1] = "}"
  return out
end
local source
for _ = 1, 10 do
  source = "return " .. table.concat(save(releases, {}))
  releases = assert(load(source))()
end
local dumped = 0
for _ = 1, 60 do
  local code = string.dump(assert(loadfile("scripts/library.lua")))
  dumped = dumped + #code + (load(code) and 1 or 0)
end
print(#source, releases[40].name, dumped)

local Heap = {}
Heap.__index = Heap
function Heap:push(item)
  local i = #self + 1
  while i > 1 and item < self[math.floor(i / 2)] do
    self[i], i = self[math.floor(i / 2)], math.floor(i / 2)
  end
  self[i] = item
end
function Heap:pop()
  local top, last, i = self[1], table.remove(self), 1
  while 2 * i <= #self do
    local child = 2 * i
    if child < #self and self[child + 1] < self[child] then child = child + 1 end
    if not (self[child] < last) then break end
    self[i], i = self[child], child
  end
  if #self > 0 then self[i] = last end
  return top
end
local Step = {__lt = function(a, b) return a.cost < b.cost end}
local side, best, open = 70, {}, setmetatable({}, Heap)
open:push(setmetatable({cost = 0, x = 1, y = 1}, Step))
repeat
  local step = open:pop()
  local place = step.x .. "," .. step.y
  if not best[place] then
    best[place] = step.cost
    for _, move in ipairs {{1, 0}, {0, 1}, {-1, 0}, {0, -1}} do
      local x, y = step.x + move[1], step.y + move[2]
      if math.min(x, y) >= 1 and math.max(x, y) <= side then
        open:push(setmetatable({cost = step.cost + bit32.bxor(text:byte(x + side * y), x) % 9 + 0.5, x = x, y = y}, Step))
      end
    end
  end
until #open == 0
print(best[side .. "," .. side])

local function worker(first, ...)
  for i = first, #words, select("#", ...) do
    local ok, length = pcall(function() return #words[i] < 11 and #words[i]:rep(2):reverse() or error {i} end)
    coroutine.yield(ok and length or -1)
  end
end
local total, seen = 0, setmetatable({}, {__mode = "v"})
for first = 1, 12 do
  local task = coroutine.create(worker)
  local _, length = coroutine.resume(task, first, table.unpack(words, 1, 3))
  while coroutine.status(task) ~= "dead" do
    total, seen[total % 500] = total + length, {length}
    _, length = coroutine.resume(task)
  end
end
print(total)
