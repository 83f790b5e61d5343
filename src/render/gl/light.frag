// The light that reaches a point or, with RT_SHADOW, the share of the source that one edge hides
// from it. The edges' shares are added up in the light map's alpha. With RT_TEXTURE, it gives the
// finished light map. The map holds half of the light, so that things can be lit to twice their own
// colour.

// [0].xy: where one unit of the world goes, in pixels. [1].zw: the light's radius and size. [2]: its
// colour, and its falloff. [3]: its direction, and the cosines of the angles at which its cone
// starts and stops fading.
uniform vec4 rt_details[4];
in vec2 point;
out vec4 result;

#if defined(RT_SHADOW)

flat in vec4 edge;

// The source is taken as a line that faces `eye`. This is how much of that line lies to one side of
// where `end` appears in front of it.
float share_beside(vec2 eye, vec2 end) {
    vec2 to_end = end - eye;
    float aside = eye.y * to_end.x - eye.x * to_end.y, ahead = -dot(eye, to_end);
    float across = aside * length(eye) / max(ahead * rt_details[1].w, 1e-9);
    return smoothstep(-1.0, 1.0, across);
}

void main() {
    vec2 a = edge.xy, b = edge.zw, along = normalize(b - a), behind = vec2(-along.y, along.x);

    // A pixel that the edge runs through is shaded in part, as its far side is.
    float pixel = 1.0 / length(rt_details[0].xy);
    bool beside = dot(point - a, along) >= 0.0 && dot(point - b, along) <= 0.0;
    float covered = beside ? clamp(dot(point - a, behind) / pixel + 0.5, 0.0, 1.0) : 1.0;
    vec2 eye = point + behind * (1.0 - covered) * 0.51 * pixel;

    // An end that lies beyond the source does not come between it and the eye, so it is moved along
    // the edge until it is level with the source.
    float depth_a = dot(a, eye), depth_b = dot(b, eye);
    vec2 level = mix(a, b, clamp(depth_a / (depth_a - depth_b + 1e-20), 0.0, 1.0));
    float hidden = share_beside(eye, depth_b < 0.0 ? level : b) -
                   share_beside(eye, depth_a < 0.0 ? level : a);

    // Rounded up, so that the shares of edges that meet leave no streak of light between them.
    result = vec4(0.0, 0.0, 0.0, ceil(max(hidden, 0.0) * covered * 255.0 - 0.01) / 255.0);
}

#elif defined(RT_TEXTURE)

uniform sampler2D rt_image, rt_mask;
uniform vec4 rt_target; // y: 1 if the mask is inverted.

void main() {
    result = texelFetch(rt_image, ivec2(point), 0);
#ifdef RT_MASK
    result = mix(vec4(0.5), result, abs(texelFetch(rt_mask, ivec2(point), 0).a - rt_target.y));
#endif
}

#else

void main() {
    float range = length(point), share = range / rt_details[1].z;
    float strength = share < 1.0 ? pow(1.0 - share * share, rt_details[2].w) : 0.0;
    float cosine = dot(point, rt_details[3].xy) / max(range, 1e-6);
    strength *= smoothstep(rt_details[3].w, rt_details[3].z, cosine);
    result = vec4(rt_details[2].rgb * strength * 0.5, 0.0);
}

#endif
