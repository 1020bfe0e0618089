import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
import { app, COUNTRIES, save, SIZES } from "../shell.js";

createApp({
  setup() {
    const form = reactive({ name: "", age: null, country: "", size: "Small", notes: "", subscribe: false });
    return { form, save, COUNTRIES, SIZES };
  },
  template: `
    <form class="fields" @submit.prevent="save(form)">
      <div><label for="name">Name</label> <input id="name" v-model.trim="form.name"></div>
      <div><label for="age">Age</label> <input id="age" type="number" v-model.number="form.age"></div>
      <div>
        <label for="country">Country</label>
        <select id="country" v-model="form.country">
          <option value="">Choose</option>
          <option v-for="country in COUNTRIES">{{ country }}</option>
        </select>
      </div>
      <fieldset>
        <legend>Size</legend>
        <label v-for="size in SIZES"><input type="radio" :value="size" v-model="form.size"> {{ size }}</label>
      </fieldset>
      <div><label for="notes">Notes</label> <textarea id="notes" v-model.lazy="form.notes"></textarea></div>
      <label><input type="checkbox" v-model="form.subscribe"> Subscribe</label>
      <button>Save</button>
    </form>`,
}).mount(app);
