export type Fit = object;
export type Candidate = object;
export type Obstacle = object;
export type Pending = object;
export type DrainPlan = object;
