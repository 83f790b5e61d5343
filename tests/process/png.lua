-- Makes PNG files for tests to load.
local png = {}

function png.crc(bytes)
  local sum = 0xffffffff
  for i = 1, #bytes do
    sum = sum ~ bytes:byte(i)
    for _ = 1, 8 do
      sum = sum >> 1 ~ (sum & 1) * 0xedb88320
    end
  end
  return sum ~ 0xffffffff
end

local function chunk(kind, data)
  return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", png.crc(kind .. data))
end

-- A zlib stream of one block that is not compressed.
local function stored(bytes)
  local a, b = 1, 0
  for i = 1, #bytes do
    a = (a + bytes:byte(i)) % 65521
    b = (b + a) % 65521
  end
  local header = "\x78\x01\x01" .. string.pack("<I2I2", #bytes, #bytes ~ 0xffff)
  return header .. bytes .. string.pack(">I2I2", b, a)
end

-- `rows` is what follows the header, which may claim any size.
function png.claiming(width, height, rows)
  return "\x89PNG\r\n\x1a\n"
    .. chunk("IHDR", string.pack(">I4I4BBBBB", width, height, 8, 6, 0, 0, 0))
    .. chunk("IDAT", stored(rows))
    .. chunk("IEND", "")
end

local INKS = { r = 0xff0000ff, g = 0x00ff00ff, b = 0x0000ffff, k = 0xff, w = 0xffffffff, _ = 0 }

-- `art` is words of the letters of INKS, one a row. Each letter is a square of `side` pixels.
function png.of(art, side)
  local rows, width, height = {}, 0, 0
  for word in art:gmatch("%S+") do
    local row = word:gsub(".", function(letter)
      return string.pack(">I4", INKS[letter]):rep(side)
    end)
    rows[#rows + 1] = ("\0" .. row):rep(side)
    width, height = #word * side, height + side
  end
  return png.claiming(width, height, table.concat(rows))
end

return png
