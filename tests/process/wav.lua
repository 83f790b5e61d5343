-- Makes WAV files for tests to load.
local wav = {}

-- `format` may give `rate`, `channels`, `bits` and `tag`, the number of the encoding.
function wav.holding(data, format)
  format = format or {}
  local rate, channels, bits = format.rate or 48000, format.channels or 1, format.bits or 16
  local frame = channels * bits // 8
  local body = "WAVEfmt " .. string.pack("<I4I2I2I4I4I2I2", 16, format.tag or 1, channels, rate, rate * frame, frame, bits)
  return "RIFF" .. string.pack("<s4", body .. "data" .. string.pack("<s4", data))
end

-- `sample` is a number, or a function from a frame's index, from 0, to one.
function wav.of(frames, sample, format)
  local parts = {}
  for i = 1, frames do
    parts[i] = string.pack("<i2", type(sample) == "number" and sample or sample(i - 1))
  end
  return wav.holding(table.concat(parts), format)
end

return wav
