// Places quads, particles or a mesh's vertices, and passes on what the fragment shader needs.

uniform vec4 rt_view; // From the target's pixels to clip space: a scale, then an offset.
uniform vec4 rt_texel; // xy: the size of one pixel of the image, in texture coordinates.

out vec2 rt_uv;
#ifdef RT_MESH
out vec4 rt_color;
#else
flat out vec4 rt_color;
#endif
#ifdef RT_NEEDS_PIXEL
out vec2 rt_pixel;
#endif
#ifdef RT_NEEDS_SHAPE
out vec2 rt_local; // Pixels from the middle of the shape, along its own axes.
flat out vec4 rt_shape; // Half its width and height, its corner radius, and its thickness.
#endif
#ifdef RT_CLAMP
flat out vec4 rt_limits; // The least and greatest texture coordinates to sample at.
#endif
#ifdef RT_FLASH
flat out vec4 rt_flash;
#endif
#ifdef RT_MIXED
flat out float rt_textured;
#endif

void finish(vec2 pixel, vec4 color, vec4 flash) {
#ifdef RT_EFFECT
    rt_color = color;
#else
    rt_color = vec4(color.rgb * color.a, color.a);
#endif
#ifdef RT_NEEDS_PIXEL
    rt_pixel = pixel;
#endif
#ifdef RT_FLASH
    rt_flash = flash;
#endif
    gl_Position = vec4(pixel * rt_view.xy + rt_view.zw, 0.0, 1.0);
}

// Returns this vertex's corner of a parallelogram. A smooth one is made half a pixel larger all
// round, to hold its fading edge. `style` is as in a Quad.
vec2 corner_of(vec2 centre, vec2 right, vec2 down, vec4 uv, vec2 outline, vec4 style) {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
#ifdef RT_NEEDS_SHAPE
    float area = abs(right.x * down.y - right.y * down.x);
    vec2 extent = max(area / max(vec2(length(down), length(right)), 1e-6), 1e-3);
    corner *= 1.0 + style.x * 0.5 / extent;
    rt_local = corner * extent;
    rt_shape = vec4(extent + 1.0 - style.x, outline.x, outline.y > 0.0 ? outline.y : 1e9);
#endif
#ifdef RT_CLAMP
    // Filtering reaches half a pixel further, which would be into the next frame of a sheet.
    vec2 inset = rt_texel.xy * 0.5;
    rt_limits = style.z > 0.0 ? vec4(uv.xy + inset, uv.zw - inset) : vec4(-1e9, -1e9, 1e9, 1e9);
#endif
#ifdef RT_MIXED
    rt_textured = style.y;
#endif
    rt_uv = mix(uv.xy, uv.zw, corner * 0.5 + 0.5);
    return centre + right * corner.x + down * corner.y;
}

#if defined(RT_MESH)

layout(location = 0) in vec4 position_and_uv;
layout(location = 1) in vec4 color;
uniform vec4 rt_details[2]; // [0].x: the target's scale. [1]: the flash.

void main() {
    rt_uv = position_and_uv.zw;
    finish(position_and_uv.xy * rt_details[0].x, color, rt_details[1]);
}

#elif defined(RT_PARTICLES)

layout(location = 0) in vec4 particle; // x, y, size and angle.
layout(location = 1) in vec4 color;
layout(location = 2) in float frame;
// [0] and [1].xy: the transform to the target's pixels. [1].zw: a frame's size, in pixels.
// [2]: a sheet's margin, spacing and columns.
uniform vec4 rt_details[3];

void main() {
    mat2 axes = mat2(rt_details[0]);
    vec2 centre = axes * particle.xy + rt_details[1].xy;
    vec2 across = vec2(cos(particle.w), sin(particle.w)) * particle.z * 0.5;
    vec2 size = rt_details[1].zw;
    vec2 right = axes * across, down = axes * vec2(-across.y, across.x) * size.y / size.x;
#ifdef RT_TEXTURE
    float row = floor((frame + 0.5) / rt_details[2].z);
    vec2 first = rt_details[2].x + vec2(frame - row * rt_details[2].z, row) * (size + rt_details[2].y);
    vec4 uv = vec4(first, first + size) * rt_texel.xyxy;
    vec2 pixel = corner_of(centre, right, down, uv, vec2(0.0), vec4(0.0, 1.0, 1.0, 0.0));
#else
#ifdef RT_HARD
    centre = floor(centre + 0.5);
#endif
    vec2 outline = vec2(min(length(right), length(down)), 0.0);
    vec2 pixel = corner_of(centre, right, down, vec4(0.0, 0.0, 1.0, 1.0), outline, vec4(1.0));
#endif
    finish(pixel, particle.z > 0.0 ? color : vec4(0.0), vec4(0.0));
}

#else

// A Quad, as in batch.h.
layout(location = 0) in vec4 centre_and_outline;
layout(location = 1) in vec4 axes;
layout(location = 2) in vec4 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 flash;
layout(location = 5) in vec4 style;

void main() {
    vec2 centre = centre_and_outline.xy;
    vec2 pixel = corner_of(centre, axes.xy, axes.zw, uv, centre_and_outline.zw, style);
#ifdef RT_WEDGES
    if (style.w > 0.0) {
        float height = centre_and_outline.z;
        pixel = gl_VertexID == 0 ? centre : gl_VertexID == 1 ? axes.xy : axes.zw;
        rt_uv = (pixel - uv.xy) / (uv.zw - uv.xy);
        rt_local = vec2(gl_VertexID == 0 ? 0.0 : height + 0.5, 0.0);
        rt_shape = vec4(height + 1.0 - style.x, 1e3, 0.0, 1e9);
    }
#endif
    finish(pixel, color, flash);
}

#endif
