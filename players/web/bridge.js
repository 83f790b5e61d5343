// The functions of src/os/page.h, as an Emscripten library. They only convert between the player's
// memory and JavaScript's values. The work is done by the scripts in page/.
mergeInto(LibraryManager.library, {
  page_start_frames: function (frame) {
    Frames.start(wasmTable.get(frame));
  },

  page_finish: function (status, failed) {
    Game.finish(status, failed);
  },

  page_frame_time: function () {
    return Frames.usualGap();
  },

  page_canvas_size: function (width, height, density) {
    HEAP32[width >> 2] = Canvas.size.width;
    HEAP32[height >> 2] = Canvas.size.height;
    HEAPF32[density >> 2] = Canvas.size.density;
  },

  page_context_is_lost: function () {
    return Canvas.gl.isContextLost();
  },

  page_graphics_card: function () {
    if (!Module.graphicsCard) Module.graphicsCard = allocateUTF8(Canvas.graphicsCard());
    return Module.graphicsCard;
  },

  page_set_title: function (title) {
    const text = UTF8ToString(title);
    if (text !== Module.title) document.title = Module.title = text;
  },

  page_show_pointer: function (shown) {
    Canvas.node.style.cursor = shown ? "" : "none";
  },

  page_keep_awake: function (wanted) {
    Canvas.keepAwake(Boolean(wanted));
  },

  page_wish_full_screen: function (wanted) {
    Canvas.wishFullScreen(Boolean(wanted));
  },

  page_take_events: function (listener, context) {
    // In the order of PageEventKind.
    const kinds = [
      "press", "release", "repeat", "label", "mouse", "wheel", "touch", "slide", "lift", "text",
      "compose", "plug", "unplug", "left_stick", "right_stick", "triggers", "focus", "blur",
      "repaint", "close",
    ];
    for (const event of Events.waiting.splice(0)) {
      const text = allocateUTF8(event.text);
      const kind = kinds.indexOf(event.kind);
      if (text) wasmTable.get(listener)(context, kind, event.number, event.x, event.y, text);
      _free(text);
    }
  },

  page_take_text: function (wanted, x, y) {
    Typing.take(Boolean(wanted), x, y);
  },

  page_get_clipboard: function () {
    return allocateUTF8(Typing.clipboard);
  },

  page_set_clipboard: function (text) {
    Typing.copy(UTF8ToString(text));
  },

  page_normalize: function (text, ignoreCase) {
    const given = UTF8ToString(text);
    return allocateUTF8((ignoreCase ? given.toUpperCase().toLowerCase() : given).normalize());
  },

  page_rumble: function (player, strength, seconds) {
    Pads.rumble(player, strength, seconds);
  },

  page_start_sound: function (rate, source, context) {
    const frameSize = 4;
    if (!Module.samples) Module.samples = _malloc(Sound.MOST_FRAMES * frameSize);
    return Module.samples !== 0 && Sound.start(rate, function (frames) {
      wasmTable.get(source)(context, Module.samples, frames * frameSize);
      return new Int16Array(HEAP16.buffer, Module.samples, 2 * frames);
    });
  },

  page_stop_sound: function () {
    Sound.stop();
  },
});
