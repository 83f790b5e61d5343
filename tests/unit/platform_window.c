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
    tcase_add_test(tests, losing_focus_releases_keys_and_buttons);
    tcase_add_test(tests, unplugging_a_pad_releases_its_buttons_and_frees_its_place);
    tcase_add_test(tests, each_pad_moves_its_own_sticks_and_triggers);
    tcase_add_test(tests, an_input_method_is_on_only_while_the_game_takes_text);
    tcase_add_test(tests, the_wheel_counts_down_the_page);
    tcase_add_test(tests, the_runtime_keeps_its_own_keys);
    tcase_add_test(tests, the_mouse_is_in_canvas_pixels_in_a_letterboxed_window);
    tcase_add_test(tests, pixel_art_scales_by_whole_numbers_unless_it_must_shrink);
}
