-- All that the game says, in each language. A speech is a list of pages, and a page is a list of
-- spans for rt.gfx.text. Arabic is typed in reading order; the runtime joins and arranges it.

---@param text string
---@return table span
local function gold(text) return { text, color = "#ffcf5c" } end

return {
  {
    keeper = "The Keeper",
    talk = { gold "E", " Talk" },
    help = { gold "WASD", " move    ", gold "Space", " swing    ", gold "Tab", " العربية" },
    task = {
      { "Welcome, traveller. The ", gold "four braziers", " have gone out, and bats have come." },
      { "Strike each one with your ", gold "torch", ", and the light will drive them away." },
    },
    rescued = { { "I carried you back from the dark. Catch your breath, and try again." } },
    thanks = { { "The ", gold "fires", " are burning again! Thank you, bringer of light." } },
  },
  {
    right_to_left = true,
    keeper = "الحارس",
    talk = { "تحدّث ", gold "E" },
    help = { "الحركة ", gold "WASD", "    الضرب ", gold "Space", "    الإنجليزية ", gold "Tab" },
    task = {
      { "أهلًا بك أيها المسافر. لقد انطفأت ", gold "المواقد الأربعة", "، وجاءت الخفافيش." },
      { "اضرب كل موقد ", gold "بشعلتك", "، وسيطردها النور بعيدًا." },
    },
    rescued = { { "لقد حملتك من الظلام إلى هنا. التقط أنفاسك، ثم حاول مرة أخرى." } },
    thanks = { { "عادت ", gold "النيران", " تشتعل! شكرًا لك يا حامل النور." } },
  },
}
