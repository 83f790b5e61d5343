const int TAPS = 2;
uniform float radius, weights[TAPS];
uniform vec2 centre; // uniform float commented;
uniform int steps;
uniform sampler2D other;

vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position) {
    return texture(other, uv) * color;
}
