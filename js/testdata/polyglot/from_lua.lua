-- Lua uses JavaScript's values. The test runs each function of the returned table again and again.
local function js(code) return require("polyglot").eval("js", code, "lib.js") end
local function same(got, want)
	if got ~= want or math.type(got) ~= math.type(want) then
		error(("got %s, want %s"):format(tostring(got), tostring(want)), 2)
	end
end
local function fails(pattern, f, ...)
	local ok, err = pcall(f, ...)
	assert(not ok and tostring(err):find(pattern), tostring(err))
	return err
end

local lib = js [=[({
	identity: x => x,
	typeOf: x => typeof x,
	text: x => String(x),
	length: s => s.length,
	half: x => x / 2,
	sum(...all) { return all.reduce((a, b) => a + b, 0) },
	receiver() { "use strict"; return this },
	apply: (f, x) => f(x),
	throws(x) { throw x },
	fails() { null.x },
	caught(f) { try { f() } catch (e) { return e } },
	caughtLength(f) { try { f() } catch (e) { return e.length } },
	generate: f => (function* () { yield f() })().next().value,
	stack: () => new Error("here").stack,
	list: () => [10, 20, 30],
	record: () => ({a: 1, "é": 2, 0: "zero", none: null, get twice() { return 2 * this.a }}),
	map: () => new Map([["k", 1], [null, 2], [3, "é"]]),
	set: () => new Set(["x", "y"]),
	symbol: Symbol("s"),
	huge: 1n << 80n,
	frozen: Object.freeze({a: 1}),
	Counter: class { constructor(n) { this.n = n } add(k) { return this.n += k } },
})]=]
local tests = {}

function tests.scalars()
	same(lib.identity(1), 1)
	same(lib.identity(1.5), 1.5)
	same(lib.identity(2.0), 2)
	same(lib.half(6), 3)
	same(lib.half(7), 3.5)
	same(1 / lib.half(-0.0), -math.huge)
	same(lib.identity(true), true)
	same(lib.typeOf(nil), "undefined")
	same(lib.sum(1, 2, 3, 4, 5, 6, 7, 8.5), 36.5)
	same(lib.sum(), 0)
end

function tests.integers()
	for _, n in ipairs{1 << 50, (1 << 53) - 1, 1 << 53, math.maxinteger, math.mininteger} do
		same(lib.identity(n), n)
		same(lib.text(n), tostring(n))
	end
	same(lib.typeOf((1 << 53) - 1), "number")
	same(lib.typeOf(1 << 53), "bigint")
	local keyed = {[lib.huge] = 1, [lib.symbol] = 2}
	same(keyed[lib.huge] + keyed[lib.symbol], 3)
	same(tostring(lib.huge), "1208925819614629174706176")
	same(tostring(lib.symbol), "Symbol(s)")
end

function tests.strings()
	for text, units in pairs{[""] = 0, plain = 5, ["é"] = 1, ["😀"] = 2, ["0123456789abcdeé"] = 16, [("x"):rep(99) .. "é"] = 100} do
		same(lib.length(text), units)
		same(lib.identity(text), text)
	end
	same(lib.identity("\xff"), "\u{FFFD}")
	same(lib.identity("\u{D800}"), "\u{D800}")
end

function tests.members()
	local o = lib.record()
	same(type(o), "userdata")
	same(o.a, 1)
	same(o["é"], 2)
	same(o[0], "zero")
	same(o["0"], "zero")
	same(o.none, nil)
	same(o.missing, nil)
	o.a = 21
	same(o.twice, 42)
	o.text = "ü"
	same(lib.length(o.text), 1)
	assert(o == lib.identity(o) and o ~= lib.record())
	fails("TypeError", function() lib.frozen.a = 2 end)
	fails("has no length", function() return #o end)
	fails("attempt to perform arithmetic on a foreign object", function() return o + 1 end)
end

function tests.elements()
	local list = lib.list()
	same(#list, 3)
	same(list[1], 10)
	same(list[0], nil)
	same(list[4], nil)
	list[#list + 1] = 40
	table.insert(list, 1, 5)
	same(table.concat(list, " "), "5 10 20 30 40")
	same(list:join("-"), "5-10-20-30-40")
	same(table.remove(list), 40)
	same(table.remove(list, 1), 5)
	list[#list], list[#list + 1], list[1] = nil, nil, nil
	same(list:join("-"), "-20")
	while #list > 0 do table.remove(list) end
	same(table.remove(list), nil)
	same(#lib.map(), 3)
end

local function show(iterate, o)
	local parts = {}
	for k, v in iterate(o) do parts[#parts + 1] = k .. "=" .. tostring(v) end
	return table.concat(parts, " ")
end

function tests.loops()
	same(show(ipairs, lib.list()), "1=10 2=20 3=30")
	same(show(pairs, lib.list()), "1=10 2=20 3=30")
	same(show(pairs, lib.record()), "0=zero a=1 é=2 none=nil twice=2")
	same(show(pairs, lib.map()), "k=1 3=é")
	same(show(pairs, lib.set()), "1=x 2=y")
end

function tests.methods()
	same(type(lib.receiver), "function")
	same(lib.receiver(), nil)
	assert(lib:receiver() == lib)
	local counter = lib.Counter.new(1)
	same(counter:add(2), 3)
	same(lib.Counter:new(5):add(1), 6)
	counter.own = function(self, k) return self.n + k end
	same(counter:own(1), 4)
	fails("attempt to call a nil value %(method 'missing'%)", function() counter:missing() end)
end

function tests.callbacks()
	same(("aé"):gsub("é", lib.length), "a1")
	same(setmetatable({}, {__index = lib.typeOf}).x, "object")
	same(select(2, pcall(lib.half, 8)), 4)
	same(coroutine.wrap(lib.half)(8), 4)
	local resume = coroutine.wrap(function() return lib.apply(coroutine.yield, "é") end)
	same(resume(), "é")
	same(resume("ü"), "ü")
	coroutine.wrap(function()
		assert(lib.generate(coroutine.running) == coroutine.running())
		same(lib.generate(coroutine.isyieldable), false)
		fails("attempt to yield across", lib.generate, coroutine.yield)
	end)()
end

function tests.errors()
	local err, mine = fails("^TypeError: Cannot read", lib.fails), {}
	same(err.name, "TypeError")
	same(fails("é", lib.throws, "é"), "é")
	assert(lib.caught(function() error(mine) end) == mine)
	same(lib.caughtLength(function() error("é", 0) end), 1)
	local function recurse(n) return 1 + lib.apply(recurse, n) end
	assert(not pcall(recurse, 0))
end

function tests.stacks()
	local stack = lib.stack()
	assert(stack:find("lib.js:%d+.*from_lua.lua:%d+") and not stack:find("adapter"), stack)
	local traceback = lib.apply(function() return (debug.traceback()) end)
	assert(traceback:find("from_lua.lua:%d+.*lib.js:%d+.*from_lua.lua:%d+") and not traceback:find("adapter"), traceback)
end

return tests
