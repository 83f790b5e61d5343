// Finishes the picture of the cave. Change a number and save, while the game plays.

uniform float time;
uniform float pain; // Falls from 1 to 0 after a bite.

const float GLOW = 1.4;     // How much the flames and crystals bleed into what is around them.
const float VIGNETTE = 0.9; // How dark the corners are.
const float SHIMMER = 0.5;  // Pixels by which the air wavers.

// The mean of the bright light on a spiral of points around uv.
vec3 glow(sampler2D image, vec2 uv, vec2 pixel) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        float angle = float(i) * 2.4;
        vec2 offset = vec2(cos(angle), sin(angle)) * (2.0 + float(i));
        sum += max(texture(image, uv + offset * pixel).rgb - 0.78, 0.0);
    }
    return sum / 8.0;
}

vec4 effect(vec4 color, sampler2D image, vec2 uv, vec2 position) {
    vec2 pixel = 1.0 / vec2(textureSize(image, 0));
    vec2 outward = uv - 0.5;
    float edge = dot(outward, outward) * 2.0; // 0 in the middle, and 1 in the corners.
    uv.x += sin(uv.y * 40.0 + time * 2.0) * SHIMMER * pixel.x;

    // Pain pulls the red away from the other colours, and reddens the edges.
    vec3 rgb = texture(image, uv).rgb;
    rgb.r = texture(image, uv - outward * 0.03 * pain * pain).r;
    rgb += glow(image, uv, pixel) * GLOW;
    rgb *= 1.0 - edge * VIGNETTE;
    rgb.r += pain * edge * 0.5;
    return vec4(rgb, 1.0) * color;
}
