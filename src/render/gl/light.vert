// Covers the square that a light reaches or, with RT_SHADOW, the shadow of one edge. Positions are
// the world's, relative to the light. The finished light map is placed as a light's square is.

uniform vec4 rt_view;
// [0] and [1].xy: the transform to the target's pixels. [1].zw: the light's radius and size.
uniform vec4 rt_details[4];
out vec2 point;

#ifdef RT_SHADOW

layout(location = 0) in vec4 ends;
flat out vec4 edge;

// The direction in which the penumbra's outer border leaves one end of the edge. `way` says to which
// side that is. It turns no further than `limit`, which runs along the edge's own line.
vec2 border(vec2 end, float way, vec2 limit, vec2 behind) {
    float range = max(length(end), 1e-4), sine = min(rt_details[1].w / range, 1.0);
    vec2 away = end / range;
    vec2 turned = away * sqrt(1.0 - sine * sine) + vec2(-away.y, away.x) * sine * way;
    return dot(turned, behind) > 0.0 ? turned : dot(turned, limit) > 0.0 ? limit : -limit;
}

// Three triangles reach from the edge to beyond the light's radius. Two more make a rim, half a
// pixel wide, in front of the edge, where its shadow fades in.
vec2 corner() {
    edge = ends;
    vec2 a = ends.xy, b = ends.zw, along = normalize(b - a), behind = vec2(-along.y, along.x);
    vec2 from_a = border(a, 1.0, -along, behind), from_b = border(b, -1.0, along, behind);
    vec2 between = normalize(from_a + from_b + behind * 1e-3);
    float far = 3.0 * rt_details[1].z + length(b - a);
    vec2 rim = behind * 0.5 / length(rt_details[0].xy);
    vec2 corners[7] = vec2[](a, b, b + from_b * far, (a + b) * 0.5 + between * far,
                             a + from_a * far, a - rim, b - rim);
    const int order[15] = int[](0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 5, 6, 0, 6, 1);
    return corners[order[gl_VertexID]];
}

#else

vec2 corner() {
    return (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * rt_details[1].z;
}

#endif

void main() {
    point = corner();
    vec2 pixel = mat2(rt_details[0]) * point + rt_details[1].xy;
    gl_Position = vec4(pixel * rt_view.xy + rt_view.zw, 0.0, 1.0);
}
