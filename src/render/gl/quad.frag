// Colours a pixel of a shape, an image, a glyph, a particle or a mesh. Colours are premultiplied.
// With a game's shader, the game's code and effect_main.frag come after this. That is why every
// name here starts with rt_.

uniform sampler2D rt_image;
in vec2 rt_uv;
#ifdef RT_MESH
in vec4 rt_color;
#else
flat in vec4 rt_color;
#endif
#ifdef RT_NEEDS_PIXEL
in vec2 rt_pixel;
#endif
#ifdef RT_NEEDS_SHAPE
in vec2 rt_local;
flat in vec4 rt_shape;
#endif
#ifdef RT_CLAMP
flat in vec4 rt_limits;
#endif
#ifdef RT_FLASH
flat in vec4 rt_flash;
#endif
#ifdef RT_MIXED
flat in float rt_textured;
#endif
// x: 1 / the target's scale. y: 1 if the mask is inverted. z: the blend, less BLEND_SCREEN.
uniform vec4 rt_target;
out vec4 rt_result;

#ifdef RT_MASK
uniform sampler2D rt_mask;
#endif

#ifdef RT_GRADIENT
// [0] and [1].xy: the transform from pixels to the gradient's space. [1].z: 1 if it is radial.
// [1].w: the number of its colours, less one. The colours follow.
uniform vec4 rt_gradient[10];

vec4 rt_gradient_color() {
    vec2 point = mat2(rt_gradient[0]) * rt_pixel + rt_gradient[1].xy;
    float last = rt_gradient[1].w;
    float along = clamp(rt_gradient[1].z > 0.0 ? length(point) : point.x, 0.0, 1.0) * last;
    float stop = min(floor(along), last - 1.0);
    return mix(rt_gradient[2 + int(stop)], rt_gradient[3 + int(stop)], along - stop);
}
#endif

#ifdef RT_BACKDROP
uniform sampler2D rt_backdrop;

vec3 rt_hard_light(vec3 back, vec3 own) {
    return mix(2.0 * back * own, 1.0 - 2.0 * (1.0 - back) * (1.0 - own), step(0.5, own));
}

vec3 rt_soft_light(vec3 back, vec3 own) {
    vec3 lifted = mix(((16.0 * back - 12.0) * back + 4.0) * back, sqrt(back), step(0.25, back));
    return back + (2.0 * own - 1.0) * mix(back * (1.0 - back), lifted - back, step(0.5, own));
}

// The blend functions of the W3C's "Compositing and Blending", for colours with straight alpha.
vec3 rt_blend(vec3 back, vec3 own) {
    int mode = int(rt_target.z);
    if (mode == 0) return back + own - back * own;
    if (mode == 1) return rt_hard_light(own, back);
    if (mode == 2) return min(back, own);
    if (mode == 3) return max(back, own);
    if (mode == 4) return min(back / max(1.0 - own, 1e-4), 1.0);
    if (mode == 5) return 1.0 - min((1.0 - back) / max(own, 1e-4), 1.0);
    if (mode == 6) return rt_hard_light(back, own);
    if (mode == 7) return rt_soft_light(back, own);
    if (mode == 8) return abs(back - own);
    return back + own - 2.0 * back * own;
}
#endif

vec2 rt_place() {
#ifdef RT_CLAMP
    return clamp(rt_uv, rt_limits.xy, rt_limits.zw);
#else
    return rt_uv;
#endif
}

#ifdef RT_NEEDS_SHAPE
// How much of the pixel the shape covers, from the signed distance to its edge.
float rt_coverage() {
#ifdef RT_ROUND
    vec2 beyond = abs(rt_local) - rt_shape.xy + rt_shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - rt_shape.z;
    float share = clamp(0.5 - outside, 0.0, 1.0) - clamp(0.5 - outside - rt_shape.w, 0.0, 1.0);
#else
    vec2 inside = clamp(rt_shape.xy + 0.5 - abs(rt_local), 0.0, 1.0);
    float share = inside.x * inside.y;
#endif
#ifdef RT_HARD
    share = step(0.5, share);
#endif
    return share;
}
#endif

void rt_finish(vec4 color) {
#ifdef RT_FLASH
    color.rgb = mix(color.rgb, rt_flash.rgb * color.a, rt_flash.a);
#endif
#ifdef RT_NEEDS_SHAPE
    color *= rt_coverage();
#endif
#ifdef RT_MASK
    color *= abs(texelFetch(rt_mask, ivec2(rt_pixel), 0).a - rt_target.y);
#endif
#ifdef RT_BACKDROP
    vec4 back = texelFetch(rt_backdrop, ivec2(gl_FragCoord.xy), 0);
    vec3 blended = rt_blend(min(back.rgb / max(back.a, 1e-4), 1.0), color.rgb / max(color.a, 1e-4));
    color.rgb = mix(color.rgb, blended * color.a, back.a);
#endif
    rt_result = color;
}

#ifndef RT_EFFECT

void main() {
    vec4 color = rt_color;
#ifdef RT_GRADIENT
    color *= rt_gradient_color();
#endif
#if defined(RT_MIXED)
    color *= max(textureLod(rt_image, rt_place(), 0.0), 1.0 - rt_textured);
#elif defined(RT_TEXTURE)
    color *= textureLod(rt_image, rt_place(), 0.0);
#endif
    rt_finish(color);
}

#else

// A game's shader sees straight alpha, as an image file has it. Light that was added to an empty
// part of a canvas has colour and no alpha; the tiny alpha lets it pass through a shader unchanged.
vec4 rt_straight(vec4 color) {
    float alpha = color == vec4(0.0) ? 0.0 : max(color.a, 1.0 / 4096.0);
    return vec4(color.rgb / max(alpha, 1.0 / 4096.0), alpha);
}

vec4 rt_tint() {
#ifdef RT_GRADIENT
    return rt_color * rt_straight(rt_gradient_color());
#else
    return rt_color;
#endif
}

void rt_finish_effect(vec4 color) {
    float alpha = clamp(color.a, 0.0, 1.0);
    rt_finish(vec4(clamp(color.rgb * alpha, 0.0, 1.0), alpha));
}

vec4 rt_texture(sampler2D image, vec2 uv) { return rt_straight(textureLod(image, uv, 0.0)); }
vec4 rt_texture(sampler2D image, vec2 uv, float level) { return rt_texture(image, uv); }
vec4 rt_fetch(sampler2D image, ivec2 at, int level) { return rt_straight(texelFetch(image, at, 0)); }

#define texture rt_texture
#define textureLod rt_texture
#define texelFetch rt_fetch
#define textureOffset(image, uv, by) rt_texture(image, (uv) + vec2(by) / vec2(textureSize(image, 0)))

#endif
