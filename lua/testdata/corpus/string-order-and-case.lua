-- Short strings are ordered, and change case, a word at a time. Loops over their bytes must agree.
local texts = { "", "a", "A", "\0", "a\0", "a\0b", "\255", "a\255", "\128", "\193\225", "@AZ[`az{", "abcdefgh", "abcdefgh\0", "abcdefgH",
  "abcdefghi", "abcdefghijklmnopq", "abcdefghijklmnopr", ("Ab"):rep(32), ("Ab"):rep(32) .. "C", ("k"):rep(256), ("k"):rep(257) }

local function before(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) < b:byte(i) end
  end
  return #a < #b
end

local function shifted(s, class, by)
  return (s:gsub(class, function(c) return string.char(c:byte() + by) end))
end

local less, wrong = 0, 0
for _ = 1, 4 do
  for _, a in ipairs(texts) do
    if a:lower() ~= shifted(a, "[A-Z]", 32) or a:upper() ~= shifted(a, "[a-z]", -32) then wrong = wrong + 1 end
    for _, b in ipairs(texts) do
      if a < b then less = less + 1 end
      if (a < b) ~= before(a, b) or (a <= b) == before(b, a) then wrong = wrong + 1 end
    end
  end
end
print(less, wrong)
