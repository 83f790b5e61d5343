// The light that reaches a point or, with RT_SHADOW, the share of the source that one edge hides
// from it. The edges' shares are added up in the light map's alpha.

// [1].zw: the light's radius and size. [2]: its colour, and its falloff. [3]: its direction, and
// the cosines of the angles at which its cone starts and stops fading.
uniform vec4 rt_details[4];
in vec2 point;
out vec4 result;

#ifdef RT_SHADOW

flat in vec4 edge;

// The source is taken as a line that faces the point. This is how much of that line lies to one
// side of where `end` appears in front of it.
float share_beside(vec2 end) {
    vec2 to_end = end - point;
    float aside = point.y * to_end.x - point.x * to_end.y, ahead = -dot(point, to_end);
    float across = aside * length(point) / max(ahead * rt_details[1].w, 1e-9);
    return smoothstep(-1.0, 1.0, across);
}

void main() {
    // An end that lies beyond the source does not come between it and the point, so it is moved
    // along the edge until it is level with the source.
    vec2 a = edge.xy, b = edge.zw;
    float depth_a = dot(a, point), depth_b = dot(b, point);
    vec2 level = mix(a, b, clamp(depth_a / (depth_a - depth_b + 1e-20), 0.0, 1.0));
    float hidden = share_beside(depth_b < 0.0 ? level : b) - share_beside(depth_a < 0.0 ? level : a);
    // Rounded up, so that the shares of edges that meet leave no streak of light between them.
    result = vec4(0.0, 0.0, 0.0, ceil(max(hidden, 0.0) * 255.0 - 0.01) / 255.0);
}

#else

void main() {
    float range = length(point), share = range / rt_details[1].z;
    float strength = share < 1.0 ? pow(1.0 - share * share, rt_details[2].w) : 0.0;
    float cosine = dot(point, rt_details[3].xy) / max(range, 1e-6);
    result = vec4(rt_details[2].rgb * strength * smoothstep(rt_details[3].w, rt_details[3].z, cosine), 0.0);
}

#endif
