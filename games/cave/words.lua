-- All that the game says, in each language. A speech is a list of pages, and a page is a list of
-- spans for rt.gfx.text. Arabic is typed in reading order; the runtime joins and arranges it.
-- Where the player's own keys appear, a function takes their labels.

---@param text string
---@return table span
local function gold(text) return { text, color = "#ffcf5c" } end

return {
  {
    keeper = "The Keeper",
    talk = function(key) return { gold(key), " Talk" } end,
    help = function(move, swing)
      return {
        gold(move), " move    ", gold(swing), " swing    ", gold "Esc", " menu    ",
        gold "Tab", " العربية",
      }
    end,
    task = {
      { "Welcome, traveller. The ", gold "four braziers", " have gone out, and bats have come." },
      { "Strike each one with your ", gold "torch", ", and the light will drive them away." },
    },
    rescued = { { "I carried you back from the dark. Catch your breath, and try again." } },
    thanks = { { "The ", gold "fires", " are burning again! Thank you, bringer of light." } },
    menu = {
      paused = "Paused", resume = "Resume", save = "Save", load = "Load", options = "Options",
      quit = "Quit", back = "Back",
      music = "Music", reset = "Reset the keys", press_a_key = "Press a key…",
      slot = "Slot %d", autosave = "Autosave", empty = "Empty", damaged = "Damaged",
      erase = "Press again to erase", overwrite = "Press again to overwrite",
      actions = {
        up = "Up", down = "Down", left = "Left", right = "Right", swing = "Swing", talk = "Talk",
      },
      hints = {
        paused = "Enter chooses, and Esc goes back",
        options = "Left and Right set the volume, and Enter changes a key",
        listening = "Esc keeps the old key",
        save = "Enter saves, and Delete erases",
        load = "Enter loads, and Delete erases",
      },
    },
  },
  {
    right_to_left = true,
    keeper = "الحارس",
    talk = function(key) return { "تحدّث ", gold(key) } end,
    help = function(move, swing)
      return {
        "الحركة ", gold(move), "    الضرب ", gold(swing),
        "    القائمة ", gold "Esc", "    الإنجليزية ", gold "Tab",
      }
    end,
    task = {
      { "أهلًا بك أيها المسافر. لقد انطفأت ", gold "المواقد الأربعة", "، وجاءت الخفافيش." },
      { "اضرب كل موقد ", gold "بشعلتك", "، وسيطردها النور بعيدًا." },
    },
    rescued = { { "لقد حملتك من الظلام إلى هنا. التقط أنفاسك، ثم حاول مرة أخرى." } },
    thanks = { { "عادت ", gold "النيران", " تشتعل! شكرًا لك يا حامل النور." } },
    menu = {
      paused = "إيقاف مؤقت", resume = "متابعة", save = "حفظ", load = "تحميل",
      options = "الخيارات", quit = "خروج", back = "رجوع",
      music = "الموسيقى", reset = "إعادة ضبط المفاتيح",
      press_a_key = "اضغط مفتاحًا…",
      slot = "الخانة %d", autosave = "حفظ تلقائي", empty = "فارغة", damaged = "تالفة",
      erase = "اضغط مرة أخرى للحذف",
      overwrite = "اضغط مرة أخرى للاستبدال",
      actions = {
        up = "أعلى", down = "أسفل", left = "يسار", right = "يمين",
        swing = "الضرب", talk = "التحدّث",
      },
      hints = {
        paused = "اضغط Enter للاختيار، و Esc للرجوع",
        options = "الأسهم لضبط الصوت، و Enter لتغيير مفتاح",
        listening = "اضغط Esc للإبقاء على المفتاح القديم",
        save = "اضغط Enter للحفظ، و Delete للحذف",
        load = "اضغط Enter للتحميل، و Delete للحذف",
      },
    },
  },
}
