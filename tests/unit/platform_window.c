#include "platform/window.h"
#include "suite.h"

#include <stdlib.h>

static Window window;
static Input input;
static int event_count;

static void receive(void *context, InputEvent event) {
    input_apply(context, event);
    event_count++;
}

static void open_window(void) {
    Error error;
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ck_assert(window_connect(&window, receive, &input, &error));
    ck_assert(window_show(&window, "test", 200, 100, false, &error));
    window_poll(&window);
}

static void close_window(void) {
    window_close(&window);
}

static unsigned send(SDL_Event event) {
    input_begin_tick(&input);
    SDL_PushEvent(&event);
    return window_poll(&window);
}

static unsigned press(SDL_Scancode position, SDL_Keycode letter, bool repeat) {
    return send(
        (SDL_Event){.key = {SDL_KEYDOWN, .repeat = repeat, .keysym = {position, .sym = letter}}});
}

static unsigned state(const char *key, int player) {
    return input_key(&input, key_find(key), player);
}

START_TEST(keys_go_by_position_and_auto_repeat_is_no_press) {
    press(SDL_SCANCODE_W, SDLK_z, false);
    ck_assert_uint_eq(state("w", 0), KEY_DOWN | KEY_PRESSED);
    press(SDL_SCANCODE_W, SDLK_z, true);
    press(SDL_SCANCODE_S, SDLK_s, true);
    press(SDL_SCANCODE_AUDIOPLAY, SDLK_AUDIOPLAY, false);
    ck_assert_uint_eq(state("w", 0), KEY_DOWN);
    ck_assert_int_eq(event_count, 1);
}
END_TEST

START_TEST(key_names_agree_with_sdl) {
    ck_assert_int_eq(key_find("0"), SDL_SCANCODE_0);
    ck_assert_int_eq(key_find("backslash"), SDL_SCANCODE_BACKSLASH);
    ck_assert_int_eq(key_find("f12"), SDL_SCANCODE_F12);
    ck_assert_int_eq(key_find("up"), SDL_SCANCODE_UP);
    ck_assert_int_eq(key_find("menu"), SDL_SCANCODE_APPLICATION);
    ck_assert_int_eq(key_find("right_super"), SDL_SCANCODE_RGUI);
    ck_assert_int_eq(key_find("pad_right"), KEY_PAD + SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
}
END_TEST

START_TEST(losing_focus_releases_keys_and_buttons) {
    press(SDL_SCANCODE_D, SDLK_d, false);
    send((SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT}});
    send((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    ck_assert_uint_eq(state("d", 0), KEY_RELEASED);
    ck_assert_uint_eq(state("mouse_right", 0), KEY_RELEASED);
}
END_TEST

static SDL_Joystick *plug_pad_and_hold_a(void) {
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    ck_assert_int_ge(device, 0);
    window_poll(&window);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(device));
    ck_assert_int_eq(SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1), 0);
    window_poll(&window);
    return pad;
}

START_TEST(each_pad_moves_its_own_sticks_and_triggers) {
    plug_pad_and_hold_a();
    SDL_Joystick *pad = plug_pad_and_hold_a();
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 16384);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    window_poll(&window);
    ck_assert_double_eq(input_stick(&input, SIDE_RIGHT, 1, 0.2).y, -1);
    ck_assert_double_eq(input_direction(&input, 1, 0).x, 0.5);
    ck_assert_double_eq(input_direction(&input, 0, 0).x, 0);
    ck_assert(state("pad_right_trigger", 1) & state("pad_right_stick_up", 1) & KEY_DOWN);
    int before = event_count;
    window_poll(&window);
    ck_assert_int_eq(event_count, before);
    send((SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    ck_assert_double_eq(input_stick(&input, SIDE_RIGHT, 1, 0).y, 0);
    ck_assert_uint_eq(state("pad_right_trigger", 1), KEY_RELEASED);
}
END_TEST

START_TEST(an_input_method_is_on_only_while_the_game_takes_text) {
    ck_assert(!SDL_IsTextInputActive());
    window_take_text(true, (Vec2){10, 10});
    send((SDL_Event){.edit = {SDL_TEXTEDITING, .text = "ni"}});
    ck_assert_str_eq(input.composing, "ni");
    send((SDL_Event){.text = {SDL_TEXTINPUT, .text = "你"}});
    ck_assert_str_eq(input.typed, "你");
    ck_assert_str_eq(input.composing, "");
    ck_assert(SDL_IsTextInputActive());
    window_take_text(false, (Vec2){0, 0});
    ck_assert(!SDL_IsTextInputActive());
}
END_TEST

START_TEST(the_wheel_counts_down_the_page) {
    send((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = 1, .preciseY = 1}});
    ck_assert_double_eq(input.wheel.y, -1);
    ck_assert(state("wheel_up", 0) & KEY_PRESSED);
}
END_TEST

START_TEST(unplugging_a_pad_releases_its_buttons_and_frees_its_place) {
    plug_pad_and_hold_a();
    plug_pad_and_hold_a();
    press(SDL_SCANCODE_D, SDLK_d, false);
    ck_assert_uint_eq(state("pad_a", 0), KEY_DOWN);
    SDL_JoystickDetachVirtual(0);
    window_poll(&window);
    ck_assert_uint_eq(state("pad_a", 0), KEY_RELEASED);
    ck_assert_uint_eq(state("pad_a", 1), KEY_DOWN);
    ck_assert(state("d", 0) & KEY_DOWN);
    plug_pad_and_hold_a();
    ck_assert(state("pad_a", 0) & KEY_DOWN);
}
END_TEST

static void set_focus(bool focused) {
    Uint8 kind = focused ? SDL_WINDOWEVENT_FOCUS_GAINED : SDL_WINDOWEVENT_FOCUS_LOST;
    send((SDL_Event){.window = {SDL_WINDOWEVENT, .event = kind}});
}

START_TEST(a_steady_stick_reads_its_position_when_the_focus_returns) {
    SDL_Joystick *pad = plug_pad_and_hold_a();
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 16384);
    set_focus(false);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 16384);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, 1);
    window_poll(&window);
    ck_assert(input.unfocused && !state("pad_b", 0) && input.pads[0].sticks[SIDE_RIGHT].x == 0);
    set_focus(true);
    ck_assert_double_eq(input_stick(&input, SIDE_LEFT, 0, 0).x, 0.5);
    ck_assert_double_eq(input_stick(&input, SIDE_RIGHT, 0, 0).x, 0.5);
}
END_TEST

START_TEST(a_fifth_pad_takes_a_freed_place) {
    for (int i = 0; i < PLAYER_COUNT; i++) plug_pad_and_hold_a();
    SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    window_poll(&window);
    SDL_JoystickDetachVirtual(1);
    window_poll(&window);
    ck_assert(input_has_pad(&input, 1) && !(state("pad_a", 1) & KEY_DOWN));
}
END_TEST

START_TEST(a_long_composition_arrives_whole) {
    window_take_text(true, (Vec2){0, 0});
    send((SDL_Event){.edit = {SDL_TEXTEDITING, .text = "一二三四五六七八九十", .length = 10}});
    send((SDL_Event){.edit = {SDL_TEXTEDITING, .text = "百千", .start = 10, .length = 2}});
    ck_assert_str_eq(input.composing, "一二三四五六七八九十百千");
#if SDL_VERSION_ATLEAST(2, 0, 22)
    const char *whole = "这是一句比一个事件还要更长的话呢";
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): whoever takes the event frees its text
    send((SDL_Event){.editExt = {SDL_TEXTEDITING_EXT, .text = SDL_strdup(whole)}});
    ck_assert_str_eq(input.composing, whole); // NOLINT(clang-analyzer-unix.Malloc)
#endif
    send((SDL_Event){.edit = {SDL_TEXTEDITING, .text = "ni", .start = 2}});
    ck_assert_str_eq(input.composing, "ni");
}
END_TEST

START_TEST(a_remapped_key_is_released_as_what_it_pressed) {
    press(SDL_SCANCODE_CAPSLOCK, SDLK_ESCAPE, false);
    ck_assert(state("escape", 0) & KEY_DOWN && !state("caps_lock", 0));
    send((SDL_Event){.key = {SDL_KEYUP, .keysym = {SDL_SCANCODE_CAPSLOCK, .sym = SDLK_CAPSLOCK}}});
    ck_assert_uint_eq(state("escape", 0), KEY_RELEASED);
}
END_TEST

START_TEST(fingers_are_in_canvas_pixels_and_the_first_is_the_mouse) {
    SDL_SetWindowSize(window.handle, 400, 400);
    send((SDL_Event){.tfinger = {SDL_FINGERDOWN, .fingerId = 77, .x = 0.25F, .y = 0.5F}});
    send((SDL_Event){.tfinger = {SDL_FINGERDOWN, .fingerId = 5, .x = 1, .y = 0.25F}});
    send((SDL_Event){.button = {SDL_MOUSEBUTTONUP, .which = SDL_TOUCH_MOUSEID, .button = 1}});
    ck_assert(input.mouse.x == 50 && input.mouse.y == 50 && state("mouse_left", 0) == KEY_DOWN);
    ck_assert(input.fingers[1].position.x == 200 && input.fingers[1].position.y == 0);
    send((SDL_Event){.tfinger = {SDL_FINGERUP, .fingerId = 77}});
    ck_assert_uint_eq(state("mouse_left", 0), KEY_RELEASED);
    set_focus(false);
    ck_assert_uint_eq(input.fingers[1].state, KEY_RELEASED);
}
END_TEST

#if SDL_VERSION_ATLEAST(2, 24, 0)
static int note_rumble(void *level, Uint16 low, Uint16 high) {
    *(int *)level = (low + high) / 2;
    return 0;
}

START_TEST(a_pad_rumbles_until_it_is_stopped) {
    static int level;
    SDL_JoystickAttachVirtualEx(&(SDL_VirtualJoystickDesc){
        SDL_VIRTUAL_JOYSTICK_DESC_VERSION, SDL_JOYSTICK_TYPE_GAMECONTROLLER, .naxes = 6,
        .nbuttons = 15, .userdata = &level, .Rumble = note_rumble});
    window_poll(&window);
    devices_rumble(&window.devices, 1, 1, 10);
    ck_assert_int_eq(level, 0);
    devices_rumble(&window.devices, 0, 0.5, 10);
    ck_assert_int_eq(level, 32768);
    devices_rumble(&window.devices, 0, 1, 0);
    ck_assert_int_eq(level, 0);
}
END_TEST
#endif

START_TEST(only_the_close_button_may_be_refused) {
    ck_assert_uint_eq(send((SDL_Event){.type = SDL_QUIT}), COMMAND_CLOSE);
    SDL_PushEvent(&(SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_CLOSE}});
    ck_assert_uint_eq(send((SDL_Event){.type = SDL_QUIT}), COMMAND_CLOSE | COMMAND_MAY_REFUSE);
}
END_TEST

static bool keep_f5(void *context, const SDL_Event *event) {
    (void)context;
    return event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_F5;
}

START_TEST(the_runtime_keeps_its_own_keys) {
    window.filter = keep_f5;
    press(SDL_SCANCODE_F5, SDLK_F5, false);
    press(SDL_SCANCODE_F11, SDLK_F11, true);
    ck_assert_int_eq(event_count, 0);
    press(SDL_SCANCODE_F4, SDLK_F4, false);
    ck_assert_int_eq(event_count, 1);
}
END_TEST

START_TEST(the_mouse_is_in_canvas_pixels_in_a_letterboxed_window) {
    SDL_SetWindowSize(window.handle, 400, 400);
    send((SDL_Event){.motion = {SDL_MOUSEMOTION, .x = 100, .y = 150}});
    ck_assert_double_eq(input.mouse.x, 50);
    ck_assert_double_eq(input.mouse.y, 25);
}
END_TEST

START_TEST(pixel_art_scales_by_whole_numbers_unless_it_must_shrink) {
    Viewport view = viewport_fit(320, 180, 1000, 700, true);
    ck_assert(view.scale == 3 && view.x == 20 && view.y == 80 && view.width == 960);
    ck_assert_float_eq(viewport_fit(320, 180, 160, 700, true).scale, 0.5F);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, open_window, close_window);
    tcase_add_test(tests, keys_go_by_position_and_auto_repeat_is_no_press);
    tcase_add_test(tests, key_names_agree_with_sdl);
    tcase_add_test(tests, a_steady_stick_reads_its_position_when_the_focus_returns);
    tcase_add_test(tests, a_fifth_pad_takes_a_freed_place);
    tcase_add_test(tests, a_long_composition_arrives_whole);
    tcase_add_test(tests, a_remapped_key_is_released_as_what_it_pressed);
    tcase_add_test(tests, fingers_are_in_canvas_pixels_and_the_first_is_the_mouse);
#if SDL_VERSION_ATLEAST(2, 24, 0)
    tcase_add_test(tests, a_pad_rumbles_until_it_is_stopped);
#endif
    tcase_add_test(tests, only_the_close_button_may_be_refused);
    tcase_add_test(tests, losing_focus_releases_keys_and_buttons);
    tcase_add_test(tests, unplugging_a_pad_releases_its_buttons_and_frees_its_place);
    tcase_add_test(tests, each_pad_moves_its_own_sticks_and_triggers);
    tcase_add_test(tests, an_input_method_is_on_only_while_the_game_takes_text);
    tcase_add_test(tests, the_wheel_counts_down_the_page);
    tcase_add_test(tests, the_runtime_keeps_its_own_keys);
    tcase_add_test(tests, the_mouse_is_in_canvas_pixels_in_a_letterboxed_window);
    tcase_add_test(tests, pixel_art_scales_by_whole_numbers_unless_it_must_shrink);
}
