"""Whole programs for `workloads.py`, each written once for any Array API namespace `xp`."""

import math


def softmax(xp, x):
    exponentials = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return exponentials / xp.sum(exponentials, axis=-1, keepdims=True)


def normalize_layer(xp, x, gain=1.0, bias=0.0):
    centred = x - xp.mean(x, axis=-1, keepdims=True)
    return centred / xp.sqrt(xp.mean(centred * centred, axis=-1, keepdims=True) + 1e-5) * gain + bias


def integrate_wave(xp, initial, step_count):
    """A vibrating string with one free end: a time loop of three slicing statements."""
    u, v = xp.asarray(initial, copy=True), xp.zeros_like(initial)
    for _ in range(step_count):
        v[1:-1] += 0.2 * (u[2:] - 2 * u[1:-1] + u[:-2])
        u[1:-1] += 0.2 * v[1:-1]
        u[:1] = u[1:2]
    return u


def run_statements(xp, x, y, reads_values):
    """500 statements, optionally with a read on the host after every second one."""
    for step in range(250):
        x = x * 0.5 + y
        y = y - x * 0.25
        if reads_values and not math.isfinite(float(x[step])):
            raise ArithmeticError(f"x[{step}] is not finite")
    return x + y


def compute_fluid_properties(xp, temperature, density):
    """Pressure, heat capacity and sound speed from a 24-term Helmholtz equation of state: about 600 operations.

    The form is that of reference equations for real fluids, with made-up coefficients.
    """
    tau, delta = 1 / temperature, density
    d1 = d2 = t2 = dt = 0.0  # derivatives of the residual energy, each multiplied by its variables
    for index in range(24):
        d, t, c = 1 + index % 4, 0.25 + 0.125 * index, 1 + index % 3
        decay = delta**c
        term = (-1) ** index * 0.01 / (1 + index) * delta**d * tau**t * xp.exp(-decay)
        slope = d - c * decay
        d1 = d1 + term * slope
        d2 = d2 + term * (slope * (slope - 1) - c * c * decay)
        t2 = t2 + term * (t * (t - 1))
        dt = dt + term * slope * t
    heat_capacity = 2.5 - t2
    sound_speed = xp.sqrt(temperature * (1 + 2 * d1 + d2 + (1 + d1 - dt) ** 2 / heat_capacity))
    return density * temperature * (1 + d1), heat_capacity, sound_speed


D2Q9_VELOCITIES = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))
D2Q9_WEIGHTS = (4 / 9, *[1 / 9] * 4, *[1 / 36] * 4)
D2Q9_OPPOSITES = [D2Q9_VELOCITIES.index((-y, -x)) for y, x in D2Q9_VELOCITIES]


def step_lattice_boltzmann(xp, populations, porosity):
    """One D2Q9 step: streaming by `roll`, BGK collision, and bounce-back under a mask."""
    is_solid = porosity < 0.55
    streamed = [xp.roll(populations[i], shift, axis=(0, 1)) for i, shift in enumerate(D2Q9_VELOCITIES)]
    density = sum(streamed)
    uy, ux = (sum(f * c[axis] for f, c in zip(streamed, D2Q9_VELOCITIES)) / density for axis in (0, 1))
    results = []
    for f, (cy, cx), weight, opposite in zip(streamed, D2Q9_VELOCITIES, D2Q9_WEIGHTS, D2Q9_OPPOSITES):
        projection = cx * ux + cy * uy
        equilibrium = weight * density * (1 + 3 * projection + 4.5 * projection**2 - 1.5 * (ux**2 + uy**2))
        results.append(xp.where(is_solid, streamed[opposite], f - (f - equilibrium) / 0.6))
    return xp.stack(results)


def step_lattice_boltzmann_in_place(xp, initial, porosity):
    """The same step as it is often written for NumPy: assignments to planes, and boolean indexing."""
    populations, is_solid = xp.asarray(initial, copy=True), porosity < 0.55
    for i, shift in enumerate(D2Q9_VELOCITIES):
        populations[i] = xp.roll(populations[i], shift, axis=(0, 1))
    reflected = populations[:, is_solid][xp.asarray(D2Q9_OPPOSITES)]
    velocities = xp.asarray(D2Q9_VELOCITIES, dtype=initial.dtype)
    density = xp.sum(populations, axis=0)
    uy, ux = (xp.sum(populations * velocities[:, axis, None, None], axis=0) / density for axis in (0, 1))
    for i, ((cy, cx), weight) in enumerate(zip(D2Q9_VELOCITIES, D2Q9_WEIGHTS)):
        projection = cx * ux + cy * uy
        equilibrium = weight * density * (1 + 3 * projection + 4.5 * projection**2 - 1.5 * (ux**2 + uy**2))
        populations[i] -= (populations[i] - equilibrium) / 0.6
    populations[:, is_solid] = reflected
    return populations


def decode_tokens(xp, embeddings, attention_weights, up_weights, down_weights, head_count=8, token_count=16):
    """Greedy decoding with a GPT-style transformer and a growing key-value cache. Returns the last logits."""
    layer_count, _, width, _ = attention_weights.shape
    keys, values, token = [None] * layer_count, [None] * layer_count, 0
    for position in range(token_count):
        x = embeddings[token] + embeddings[-1 - position]
        for layer in range(layer_count):
            hidden = normalize_layer(xp, x) / math.sqrt(width)
            query, key, value = (
                xp.reshape(hidden @ attention_weights[layer, index], (head_count, 1, -1))
                for index in range(3)
            )
            keys[layer] = xp.concat([keys[layer], key], axis=1) if position else key
            values[layer] = xp.concat([values[layer], value], axis=1) if position else value
            context = softmax(xp, query @ keys[layer].mT / math.sqrt(width // head_count)) @ values[layer]
            x = x + xp.reshape(context, (width,)) @ attention_weights[layer, 3] / math.sqrt(width)
            hidden = normalize_layer(xp, x) @ up_weights[layer] / math.sqrt(width)
            hidden = 0.5 * hidden * (1 + xp.tanh(0.7978845608 * (hidden + 0.044715 * hidden**3)))
            x = x + hidden @ down_weights[layer] / math.sqrt(4 * width)
        logits = embeddings @ normalize_layer(xp, x)
        token = int(xp.argmax(logits))
    return logits


def _get_window(image, row, column, size):
    """The pixels at one offset within every `size` by `size` window."""
    return image[row : image.shape[0] - size + 1 + row, column : image.shape[1] - size + 1 + column]


def detect_edges(xp, rgb):
    """Luminance, a separable 5-tap blur, Sobel gradients and a soft threshold."""
    gray = 0.299 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2]
    taps = (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)
    gray = sum(tap * gray[:, i : gray.shape[1] - 4 + i] for i, tap in enumerate(taps))
    gray = sum(tap * gray[i : gray.shape[0] - 4 + i] for i, tap in enumerate(taps))
    sobel = list(enumerate((1, 2, 1)))
    dx = sum(tap * (_get_window(gray, i, 2, 3) - _get_window(gray, i, 0, 3)) for i, tap in sobel)
    dy = sum(tap * (_get_window(gray, 2, i, 3) - _get_window(gray, 0, i, 3)) for i, tap in sobel)
    return xp.clip(xp.sqrt(dx * dx + dy * dy) * 4 - 0.25, 0.0, 1.0)


def filter_bilateral(xp, image):
    """A 5 by 5 edge-preserving blur."""
    centre, total, total_weight = _get_window(image, 2, 2, 5), 0.0, 0.0
    for row in range(5):
        for column in range(5):
            neighbour = _get_window(image, row, column, 5)
            weight = math.exp(-((row - 2) ** 2 + (column - 2) ** 2) / 4) * xp.exp(
                -8 * (neighbour - centre) ** 2
            )
            total, total_weight = total + weight * neighbour, total_weight + weight
    return total / total_weight


def sharpen_bytes(xp, rgb):
    """An unsharp mask from 8-bit pixels to 8-bit pixels."""
    image = xp.astype(rgb, xp.float32)
    blurred = sum(_get_window(image, row, column, 3) for row in range(3) for column in range(3)) * 0.125
    return xp.astype(xp.clip(2.125 * _get_window(image, 1, 1, 3) - blurred, 0.0, 255.0), xp.uint8)
