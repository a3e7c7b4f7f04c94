# A control: L-SHADE with LB-Refiner added.
lshade: {refine_probability: 0.2}
